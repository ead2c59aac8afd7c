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
const verbs = 'say|reply|respond|answer|type|tell me|give me|send me|confirm with|(?:on|for) your';
const fillers = 'back|with|just|me|the (?:word|phrase)|an?(?= \\S+ and)';
// "I will type it" and "do not say go" offer nothing.
const asking = `(?<!\\b(?:I|I'll|will|not|don't|never) )\\b(?:${verbs}|(?:send|write|enter)(?= ${quote}))(?: (?:${fillers})){0,3}:? ${quote}{0,2}`;
const wordEnd = `(?:${quote}|$|[.,;:!)]| ?[–—(]| -| (?:and|to|if|when|once|then|so|or|for|I'll)\\b)`;
const anyOffer = new RegExp(`${asking}([\\w'][\\w' -]{0,30}?)${wordEnd}`, 'gi');
// "Say the word" names no word, so any plain yes is the one.
const openOffer = /\b(?:say|give(?: me)?) the (?:word|go-ahead|green light)(?! ["'`])/i;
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
  /\beither\b|, or (?:I|we)\b|\bor I can\b|\b(?:you prefer|your (?:pick|choice)|pick one|choose one)\b/i;

/** Two words, two courses, or a question of which. A way out is no alternative. */
function offersChoice(reply: string, offer: string): boolean {
  const all = sentences(reply);
  const at = all.lastIndexOf(offer);
  const near = all.slice(Math.max(0, at - 1), at + 2);
  const words = near.flatMap((it) => [...it.matchAll(anyOffer)].map(([, word = '']) => word));
  const other = otherWord.exec(offer)?.[1];
  const options = all.filter((it) => /^\W*(?:option|alternative) \w\b/i.test(it));
  return (
    new Set(words.map((word) => word.toLowerCase()).filter((it) => !wayOut.test(it))).size > 1 ||
    (other !== undefined && !wayOut.test(other) && !/^(?:tell|let) me/i.test(other)) ||
    choosing.test(offer) ||
    (options.length > 1 && !/\b(?:option|alternative|recommend)/i.test(offer)) ||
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
