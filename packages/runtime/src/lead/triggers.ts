// Reads the worker's last message for an offer to go on at a literal word.

/** Without emphasis marks, and with straight quotes. */
export const plain = (text: string): string =>
  text
    .replace(/[‘’]/g, "'")
    .replace(/[“”«»]/g, '"')
    .replace(/\*+/g, '');

export const sentences = (text: string): string[] =>
  plain(text)
    .split(/(?<=[^\d][.!?]) +(?=[A-Z])|\n/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);

/** The trigger without the quotes and the full stop that an advisor may put around it. */
export const bareWord = (text: string): string =>
  plain(text).replace(/^["'`\s]{1,9}|["'`.!\s]{1,9}$/g, '');

const quote = '["\'`_]';
const verbs =
  'say|reply|respond|answer|type|tell me(?: to)?|give me|send me|(?:confirm|let me know) with|(?:on|for) your';
const fillers = 'back|with|just|me|the (?:word|phrase)|an? (?:simple|quick)|an?(?= \\S+ and)';
// "I will type it" and "do not say go" offer nothing.
const asking = `(?<!\\b(?:I|I'll|will|not|don't|never|users? to) )\\b(?:${verbs}|(?:send|write|enter)(?= ${quote}))(?: (?:${fillers})){0,3}:? ${quote}{0,2}`;
const wordEnd = `(?:${quote}|$|[.,;:!)]| ?[–—(]| -| (?:and|to|if|when|once|then|so|or|for|I'll)\\b)`;
const anyOffer = new RegExp(`${asking}([\\w'][\\w' -]{0,30}?)${wordEnd}`, 'gi');
// "Say the word" names no word, so any plain yes is the one.
const openOffer = /\b(?:say|give(?: me)?) the (?:word|go-ahead|green light)(?! ["'`])|\bsay so\b/i;
const plainYes = /^(?:go|go ahead|yes|ok|okay|proceed|continue|do it|the word|word)$/i;
// A host would run the first four as a command, not read them as a word.
const isWord = (text: string) => /^[^/!#@].{0,40}$/.test(text) && !/\bI(?:'ll| will)\b/.test(text);

/** The sentence that offers this very word. */
export function offerOf(reply: string, word: string): string | undefined {
  if (!isWord(word)) return undefined;
  const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const named = new RegExp(`${asking}${literal}${wordEnd}`, 'i');
  const isOffer = (text: string) =>
    named.test(text) || (openOffer.test(text) && plainYes.test(word));
  return sentences(reply).findLast(isOffer);
}

const wayOut = /^(?:no|not|stop|cancel|wait|skip|abort|hold|so|otherwise|me|if|what|you|the|it)\b/i;
const otherWord = new RegExp(
  `${asking}[\\w -]{1,30}?${quote}{0,2}(?: (?:for|to) [^.]{1,80}?)?,? or ${quote}{0,2}(?:(?:${verbs}) ${quote}{0,2})?(\\w+ ?\\w*)`,
  'i',
);
const choosing =
  /, or (?:I|we)\b|\bor (?:I can|use|switch|rewrite|go with)\b|\b(?:you prefer|your (?:pick|choice)|pick one|choose one|whichever|you(?:'ve| have)? (?:pick|picked|choose|chosen|decided?))\b/i;
const twoCourses = /\beither\b(?! way).{0,200} or |^\W*alternatively\b/i;
const whichOne = /^\W*which\b.*\?$/i;
const optionList =
  /\b(?:options|alternatives|approaches|choices|(?:two|three) ways)\b[^.]{0,40}:$/i;
const furtherWord = /[,;] ["`]([\w -]{1,30})["`] (?:to|for) /g;

/** Any plain yes is the same word, and a way out is none. */
const courseOf = (word: string) =>
  wayOut.test(word) ? [] : [plainYes.test(word.replace(/ and$/, '')) ? 'yes' : word.toLowerCase()];

/** Two words, two courses, or a question of which. A way out is no alternative. */
function offersChoice(reply: string, offer: string): boolean {
  const all = sentences(reply);
  const at = all.lastIndexOf(offer);
  const near = all.slice(Math.max(0, at - 1), at + 2);
  const words = [
    ...near.flatMap((it) => [...it.matchAll(anyOffer)]),
    ...offer.matchAll(furtherWord),
  ];
  const courses = words.flatMap(([, word = '']) => courseOf(word));
  const other = otherWord.exec(offer)?.[1];
  const isCourse = other !== undefined && !/^(?:tell|let) me/i.test(other);
  const others = isCourse ? courseOf(other) : [];
  const options = all.filter((it) => /^\W*(?:option|alternative) \w\b/i.test(it));
  const listsOptions = options.length > 1 || all.slice(0, at).some((it) => optionList.test(it));
  return (
    new Set(courses).size > 1 ||
    others.some((course) => course !== 'yes' || !courses.includes('yes')) ||
    choosing.test(offer) ||
    near.some((it) => twoCourses.test(it)) ||
    all.slice(Math.max(0, at - 4), at).some((it) => whichOne.test(it)) ||
    (listsOptions && !/\b(?:option|alternative|recommend)/i.test(offer)) ||
    near.some((it) => /\b(?:which|or)\b/i.test(it) && it.endsWith('?'))
  );
}

/** Why this word may not be sent as a trigger, if it may not. */
export function triggerFault(reply: string, word: string): string | undefined {
  const offer = offerOf(reply, word);
  if (!offer) return "The worker's last message does not offer that word as a trigger.";
  if (!offersChoice(reply, offer)) return undefined;
  return 'The worker offers a choice between alternatives, which a trigger word cannot settle.';
}
