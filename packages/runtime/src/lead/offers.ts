// What a verdict accepts of the worker's last message: "go" and "do 2" mean what the worker wrote.

import type { Turn } from '@advisor-kit/core/turn';
import { findApprovalRequest, findRisks, type RiskMatch } from './risks.js';
import type { Verdict } from './state.js';
import { bareWord, offerOf, plain, sentences } from './triggers.js';

interface Item {
  /** Its number, or its letter in lower case. */
  label?: number | string;
  /** With the lines that are indented under it. */
  text: string;
}

const numbering =
  /(?:^[\s#>|-]{0,12}(?:\[.\] )?(?:(?:task|step|ticket|item|option) )?[#([]?(\d{1,4}|[a-h])(?:[.):\]]|\ufe0f?\u20e3| {1,20}[-–—|])|[\s:]\(?(\d{1,2}(?=[.)])|[a-h](?=\)))[.)])(?=\s)/gi;

const labelOf = (text: string) => (/\d/.test(text) ? Number(text) : text.toLowerCase());

/** The items of the worker's lists, numbered or not. */
export function listedItems(reply: string): Item[] {
  const items: Item[] = [];
  let above: Item | undefined;
  for (const line of plain(reply.replace(/^\* /gm, '- ')).split('\n')) {
    const isNested = /^(\s|$)/.test(line);
    if (above && isNested) above.text += `\n${line}`;
    const labels = [...line.matchAll(numbering)];
    const found: Item[] = labels.map((match, index) => ({
      label: labelOf(match[1] ?? match[2] ?? ''),
      text: line.slice(match.index + match[0].length, labels[index + 1]?.index).trim(),
    }));
    if (found.length === 0 && /^ {0,8}[-+•] /.test(line)) found.push({ text: line });
    items.push(...found);
    if (!isNested || !above) above = found.at(-1);
  }
  return items;
}

const nouns = '\\b(?:tasks?|items?|steps?|options?|numbers?|tickets?) ';
const verbs =
  '\\b(?:do|then|also|implement|finish|complete|take|tackle|handle|start|work on|(?:start|go|ahead|begin|proceed|continue) with) (?:both |only |just )?';
const hash = '(?<!\\b(?:issue|pr|bug) ?)#';
const one = '[#(]?\\d{1,4}\\b\\)?';
const run = `${one}(?:(?:,? (?:and|then|&|to|through) |, ?| ?[-–/+] ?)${one})*`;
// "Do 2 more" and "implement 3 endpoints" count things.
const counting = '(?!\\.\\d|%| (?:more|new|test|file|example|(?!plus)[a-z]{2,}[^\\Wsi]s)\\b)';
const citation = new RegExp(
  `${nouns}(${run})(?!\\.\\d)|(?:^|${hash}|${verbs})(?=[#(]?\\d{1,2}\\b)(${run})${counting}`,
  'gi',
);

/** The task numbers in "do 1, 2 and 4-6". Other numbers, as in "return 404", are not citations. */
export function citedNumbers(text: string): number[] {
  return [...text.matchAll(citation)].flatMap(([, named, cited = named ?? '']) =>
    [...cited.matchAll(/(\d+)(?:(?: ?[-–] ?| to | through )#?(\d+))?/g)].flatMap(([, from, to]) => {
      const length = Math.max(1, Math.min(200, Number(to ?? from) - Number(from) + 1));
      return Array.from({ length }, (_, offset) => Number(from) + offset);
    }),
  );
}

const keyWords = (text: string) => new Set(text.toLowerCase().match(/\p{L}{4,}/gu));
// Looser than a citation, because a risky item must not slip through on an unusual verb.
const mention = new RegExp(
  `\\b\\d{1,4}\\b${counting}|\\b[b-h]\\b|\\ba\\b(?! [a-z])|(?<=option )a\\b`,
  'gi',
);

/** The items that the text mentions by number or letter, or names by most of their words. */
function chosenItems(sent: string, reply: string): string[] {
  const labels = new Set(
    [...citedNumbers(sent).map(String), ...(sent.match(mention) ?? [])].map(labelOf),
  );
  const said = keyWords(sent);
  const isNamed = ({ text }: Item) => {
    const words = [...keyWords(text.split('\n')[0] ?? '')];
    return words.filter((word) => said.has(word)).length * 2 > words.length;
  };
  return listedItems(reply)
    .filter((item) => labels.has(item.label ?? '') || isNamed(item))
    .map(({ text }) => text);
}

const pointsBack =
  /\b(?:it|that|this|these|those|them|all|both|above|below|following|everything|rest|remaining|plan|proceed|continue|start|begin|ahead|steps?|so|first|second|third|last|next|\d+)\b|:$/i;
const takesAll =
  /\b(?:all|both|everything|the rest|remaining|them|those|these|the (?:list|plan)|the (?:first|second|third|last|next)(?: one| two| item| task)?)(?: of| three| tasks| items| steps| in order|[.,!]|$)/i;
const intends = /\bI(?:'ll| will|'d| would| am going|'m going)\b/i;
const proposes =
  /\?|\b(?:say|reply|want me|like me|let me know|I can|I could|ready to|about to|confirm|approv\w+|go-ahead)\b/i;
const refuses =
  /^\W*(?:no(?! (?:problem|objection|need to (?:ask|wait)|reason))|nope|not|never|neither|don't(?! (?:wait|ask))|do not(?! (?:wait|ask))|stop|wait|hold off|skip|leave)\b/i;
const agrees =
  /^\W*(?:yes|yep|ok|okay|sure|go(?! with)|proceed|continue|do (?:it|that|so)|approved)\b|\bgo ahead\b/i;

/** An offer that only points ("and I'll run it") stands for the whole message. */
function spelledOut(reply: string, offer: string): string[] {
  const promise = /\b(?:I'll|I will|I can|shall I|should I|to) (.+)/i.exec(offer)?.[1];
  return !promise || pointsBack.test(promise) ? [reply] : [offer];
}

/** What the verdict would send, and what the worker would take it to approve. */
export function acceptedTexts({ action, text = '' }: Verdict, turn: Turn): string[] {
  const { reply, suggestion = '' } = turn;
  const intentions = sentences(reply).filter((sentence) => intends.test(sentence));
  if (action === 'trigger') {
    return [text, ...spelledOut(reply, offerOf(reply, bareWord(text)) ?? ''), ...intentions];
  }
  if (!['suggestion', 'answer', 'tasks', 'doubt'].includes(action)) return [];
  const sent = plain(action === 'suggestion' ? suggestion : text);
  // "Skip 1 and do 2" refuses one item and picks another.
  const wanted = sent
    .split(/(?:[.;:,] |\n|,? (?:and|but|then) )(?=[a-z])/i)
    .filter((clause) => !refuses.test(clause))
    .join('. ');
  const picks = action !== 'doubt';
  const chosen = picks ? chosenItems(wanted, reply) : [];
  if (refuses.test(sent) && !/\bthe (?:latter|former|other)\b/i.test(wanted))
    return [sent, ...chosen];

  const offers = [...intentions, ...sentences(reply).filter((sentence) => proposes.test(sentence))];
  const saysYes = agrees.test(sent) || offerOf(reply, bareWord(sent)) !== undefined;
  return [
    sent,
    ...chosen,
    ...(picks && takesAll.test(sent) ? [reply] : []),
    ...(action === 'answer' ? offers : []),
    ...(saysYes && offers.length === 0 ? [reply] : []),
    ...(saysYes ? offers.flatMap((offer) => spelledOut(reply, offer)) : []),
  ];
}

/** The risks that no pattern has to find: the one that the advisor names, or that the worker does. */
export function declaredRisks(verdict: Verdict, turn: Turn): RiskMatch[] {
  const { action, risk, text, reason } = verdict;
  const declared = risk ? [{ id: risk, quote: (action !== 'trigger' && text) || reason }] : [];
  const request = findApprovalRequest(turn.reply);
  const sent = plain(action === 'suggestion' ? (turn.suggestion ?? '') : (text ?? ''));
  const saysYes = action === 'trigger' || (action === 'answer' && !refuses.test(sent));
  const approves =
    saysYes || agrees.test(sent) || acceptedTexts(verdict, turn).some(findApprovalRequest);
  if (!request || !approves) return declared;
  // The user's `--allow` of the step's kind is their approval.
  const kinds = [...declared, ...findRisks(turn.reply)].map(({ id }) => id);
  return (kinds.length > 0 ? kinds : ['irreversible']).map((id) => ({ id, quote: request }));
}
