// Reads the worker's last message: what it offers, and what a verdict would accept of it.
import type { Turn } from '../turn/index.js';
import type { Verdict } from './state.js';

const plain = (text: string) =>
  text
    .replace(/[‘’]/g, "'")
    .replace(/[“”«»]/g, '"')
    .replace(/\*+/g, '');

const sentences = (text: string): string[] =>
  plain(text)
    .split(/(?<=[.!?])\s+(?=[A-Z])|\n/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);

/** The trigger without the quotes and the full stop that an advisor may put around it. */
export const bareWord = (text: string): string =>
  plain(text).replace(/^["'`\s]{1,9}|["'`.!\s]{1,9}$/g, '');

const asking = `\\b(?:say|reply|respond|answer|type|send|write|tell me|give me|confirm)(?: (?:back|with|just|me|an?|the (?:word|phrase)))*:? ["'\`_]*`;
const wordEnd = `(?:["'\`_]|$|[.,;:!)]| ?[-–—(]| (?:and|to|if|when|once|then|so|or|for)\\b)`;
const anyOffer = new RegExp(`${asking}([\\w'][\\w' -]{0,30}?)${wordEnd}`, 'gi');
// "Say the word" names no word, so any plain yes is the one.
const openOffer = /\b(?:say|give(?: me)?) the (?:word|go-ahead|green light)(?! ["'`])/i;
const plainYes = /^(?:go|go ahead|yes|ok|okay|proceed|continue|do it|the word|word)$/i;

function offerOf(reply: string, word: string): string | undefined {
  const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const named = new RegExp(`${asking}${literal}${wordEnd}`, 'i');
  const isOffer = (text: string) =>
    named.test(text) || (openOffer.test(text) && plainYes.test(word));
  return sentences(reply).findLast(isOffer);
}

const wayOut = /^(?:no|stop|cancel|wait|skip|abort|hold|so|otherwise|me|if|what|you|the|it)\b/i;

/** "Say A or B", two offers with two words, or a question of which. A way out is no alternative. */
function offersChoice(reply: string, offer: string): boolean {
  const all = sentences(reply);
  const at = all.lastIndexOf(offer);
  const near = all.slice(Math.max(0, at - 1), at + 2);
  const words = near.flatMap((sentence) =>
    [...sentence.matchAll(anyOffer)]
      .filter((match) => /^(?:say|reply|respond|type)/i.test(match[0]))
      .map(([, word = '']) => word.toLowerCase()),
  );
  if (new Set(words.filter((word) => !wayOut.test(word))).size > 1) return true;
  const [, alternative] = /\bor (?:else )?["'`_]*(.+)/i.exec(offer) ?? [];
  const declines = /^(?:(?:say|reply|type) ["'`]?)?(?:no|not|stop|cancel|wait|tell me|let me)\b/i;
  if (alternative && !declines.test(alternative)) return true;
  return near.some((it) => /\b(?:which|either|or)\b/i.test(it) && it.endsWith('?'));
}

/** Why this word may not be sent as a trigger, if it may not. */
export function triggerFault(reply: string, word: string): string | undefined {
  const offer = word && word.length <= 60 && !/^[/!#@$]/.test(word) && offerOf(reply, word);
  if (!offer) return "The worker's last message does not offer that word as a trigger.";
  if (!offersChoice(reply, offer)) return undefined;
  return 'The worker offers a choice between alternatives, which a trigger word cannot settle.';
}

/** The worker's numbered items, each with the lines that continue it. */
export function numberedItems(reply: string): { number: number; text: string }[] {
  const items: { number: number; text: string }[] = [];
  const label =
    /(?:^[\s#>|*-]{0,12}(?:\[.\] )?(?:(?:task|step|ticket|item) )?[#(]?(\d{1,4})(?:[.):]| +[-–—|])|[\s:]\(?(\d{1,2})[.)])(?=\s)/gi;
  let continues = false;
  for (const line of plain(reply).split('\n')) {
    const labels = [...line.matchAll(label)];
    const last = items.at(-1);
    const indented: boolean = continues && /^(\s|$)/.test(line);
    if (last && indented) last.text += `\n${line}`;
    continues = labels.length > 0 || indented;
    labels.forEach((match, index) => {
      const text = line.slice(match.index + match[0].length, labels[index + 1]?.index);
      items.push({ number: Number(match[1] ?? match[2]), text: text.trim() });
    });
  }
  return items;
}

const numberRun =
  /(?:^|#|\b(?:do|tasks?|items?|steps?|numbers?|with|start|then|finish|complete|take|and|only) )(#?\d{1,4}\b(?:(?:,? (?:and|then|&|to|through) |, ?| ?[-–] ?)#?\d{1,4}\b)*)(?!\.\d|%| (?:more|new|tests?|files?|times|seconds|retries)\b)/gi;

/** The task numbers in "do 1, 2 and 4-6". Other numbers, as in "return 404", are not citations. */
export function citedNumbers(text: string): number[] {
  return [...text.matchAll(numberRun)].flatMap(([, run = '']) =>
    [...run.matchAll(/(\d+)(?:(?: ?[-–] ?| to | through )#?(\d+))?/g)].flatMap(([, from, to]) => {
      const length = Math.max(1, Math.min(200, Number(to ?? from) - Number(from) + 1));
      return Array.from({ length }, (_, offset) => Number(from) + offset);
    }),
  );
}

const pointsBack =
  /\b(?:it|that|this|these|those|them|all|both|above|below|following|everything|rest|remaining|plan|proceed|continue|start|begin|ahead|steps?|so|first|second|third|last|next)\b|:$/i;
const proposes =
  /\?|\b(?:say|reply|shall|should I|want me|like me|let me know|I can|I could|I'll|I will|I'd|I would|ready to|about to|next|confirm|approv\w+|go-ahead)\b/i;
const refuses = /^\W*(?:no|nope|not|never|neither|don't|do not|stop|wait|hold off|skip|leave)\b/i;
const agrees = /^\W*(?:yes|yep|ok|okay|sure|go|proceed|continue|do (?:it|that|so)|approved)\b/i;

/** An offer that only points ("and I'll run it") stands for the whole message. */
function spelledOut(reply: string, offer: string): string[] {
  const promise = /\b(?:I'll|I will|I can|shall I|should I|to) (.+)/i.exec(offer)?.[1];
  return !promise || pointsBack.test(promise) ? [reply] : [offer];
}

const proposals = (reply: string) =>
  sentences(reply)
    .filter((sentence) => proposes.test(sentence))
    .flatMap((offer) => spelledOut(reply, offer));

/** What the verdict would send, and what the worker would take it to approve. */
export function acceptedTexts({ action, text = '' }: Verdict, turn: Turn): string[] {
  const { reply, suggestion = '' } = turn;
  if (action === 'trigger')
    return [text, ...spelledOut(reply, offerOf(reply, bareWord(text)) ?? '')];
  const sent = action === 'suggestion' ? suggestion : text;
  if (!['suggestion', 'answer', 'tasks', 'doubt'].includes(action)) return [];

  const numbers = citedNumbers(sent);
  const cited = numberedItems(reply).filter(({ number }) => numbers.includes(number));
  const texts = [sent, ...cited.map((item) => item.text)];
  if (cited.length > 0 || refuses.test(plain(sent))) return texts;
  if (action !== 'answer' && action !== 'doubt' && pointsBack.test(sent)) return [...texts, reply];
  return action === 'answer' || agrees.test(sent) ? [...texts, ...proposals(reply)] : texts;
}
