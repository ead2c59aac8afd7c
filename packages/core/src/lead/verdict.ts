import { oneLine, plainText } from '../text.js';
import { actionNames, actionRules, leadRules } from './rules.js';
import type { Task, Verdict } from './state.js';

/** A verdict, or the sentence that tells the advisor what was wrong with its reply. */
export type Reading = { verdict: Verdict } | { fault: string };

type Fields = Record<string, unknown>;

const maxCandidates = 200;

/** The end of the object that opens at `start`, or -1. Braces inside strings do not count. */
function objectEnd(text: string, start: number): number {
  let depth = 0;
  let closer = '';
  for (let at = start; at < text.length; at++) {
    const sign = text[at] ?? '';
    if (closer) {
      if (sign === '\\') at++;
      else if (sign === closer) closer = '';
    } else if (sign === '"' || sign === "'") closer = sign;
    else if (sign === '“') closer = '”';
    else if (sign === '/' && text[at + 1] === '/') closer = '\n';
    else if (sign === '{') depth++;
    else if (sign === '}' && --depth === 0) return at + 1;
  }
  return -1;
}

const token =
  /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|“([^”]*)”|\/\/[^\n]*|,(?=\s*[}\]])|[A-Za-z_]\w*/gs;
const literals: Record<string, string> = {
  null: 'null',
  none: 'null',
  true: 'true',
  false: 'false',
};

/** JSON as models bend it: other quotes, bare keys, raw line breaks, comments, trailing commas. */
const straightened = (source: string): string =>
  source.replace(token, (whole, ...groups) => {
    const inner: string | undefined = groups[0] ?? groups[1] ?? groups[2];
    if (inner === undefined) {
      return /^\w/.test(whole) ? (literals[whole.toLowerCase()] ?? `"${whole}"`) : '';
    }
    const escaped = inner.replace(/\\u[\da-f]{4}|\\.|["\n\r\t]/gis, (part) => {
      if (part === "\\'") return "'";
      return /^\\(["\\/nrt]|u....)$/.test(part) ? part : JSON.stringify(part).slice(1, -1);
    });
    return `"${escaped}"`;
  });

function parseObject(source: string): Fields | undefined {
  for (const attempt of [() => source, () => straightened(source)]) {
    try {
      const pairs = Object.entries(JSON.parse(attempt()));
      return Object.fromEntries(pairs.map(([key, value]) => [key.toLowerCase(), value]));
    } catch {}
  }
  return undefined;
}

/** Every object with an action, wherever it stands: in prose, a fence, a list or a wrapper. */
function objectsWithAction(text: string): Fields[] {
  const found: Fields[] = [];
  const opening = /\{\s*(?:["'“/]|\w+\s*:)/g;
  for (let tries = 0; tries < maxCandidates; tries++) {
    const start = opening.exec(text)?.index;
    if (start === undefined) break;
    const end = objectEnd(text, start);
    const fields = end < 0 ? undefined : parseObject(text.slice(start, end));
    if (typeof fields?.action !== 'string') continue;
    found.push(fields);
    opening.lastIndex = end;
  }
  return found;
}

/** Without the thinking that some models print first, or the quotes that some put around it all. */
function answerIn(reply: string): string {
  const text = reply.trim();
  if (/^<think(?:ing)?>/i.test(text)) return text.replace(/^.*?(?:<\/think(?:ing)?>|$)/is, '');
  // Some chat templates write the opening tag themselves.
  const thought = text.startsWith('{') ? undefined : /<\/think>\r?\n/.exec(text);
  if (thought) return text.slice(thought.index);
  try {
    return text.startsWith('"') ? String(JSON.parse(text)) : text;
  } catch {
    return text;
  }
}

/** 3, "3", "#3", "task 3" or the task's title. */
function taskId(value: unknown, tasks: readonly Task[]): number | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const name = String(value).trim().toLowerCase();
  const titled = tasks.filter(({ title }) => title.toLowerCase() === name);
  const digits = /^(?:task|t)?[ #-]{0,2}(\d{1,6})(?:$|[.:)] )/.exec(name)?.[1];
  if (digits) return Number(digits);
  return (titled.find(({ state }) => state === 'active') ?? titled[0])?.id;
}

const textOf = (value: unknown) => (typeof value === 'string' ? plainText(value).trim() : '');
const actionOf = ({ action }: Fields) =>
  actionNames.find(
    (name) => name.replace('_', '') === textOf(action).toLowerCase().replace(/[ _-]/g, ''),
  );

function toVerdict(fields: Fields, tasks: readonly Task[]): Reading {
  const action = actionOf(fields);
  if (!action) return { fault: `"${oneLine(String(fields.action), 40)}" is not an action.` };
  const text =
    typeof fields.text === 'number' ? `${fields.text}` : textOf(fields.text) || undefined;
  const { needs } = actionRules[action];
  const { limits } = leadRules;
  if (needs.includes('text') && !text) return { fault: `${action} needs a text.` };
  if (text && text.length > limits.text) {
    return { fault: `The text is longer than ${limits.text} characters.` };
  }
  const reason = oneLine(textOf(fields.reason) || text || 'No reason was given.', limits.reason);
  if (!needs.includes('task')) return { verdict: { action, text, reason } };

  const inHand = tasks.find(({ state }) => state === 'active')?.id;
  const task =
    fields.task === undefined || fields.task === null ? inHand : taskId(fields.task, tasks);
  const blocks = [fields.blocks ?? []].flat().map((value) => taskId(value, tasks) ?? 0);
  return { verdict: { action, text, reason, task, ...(action === 'park' && { blocks }) } };
}

/** Reads the advisor's reply. Two verdicts that disagree are a fault: neither is guessed at. */
export function readVerdict(reply: string, tasks: readonly Task[] = []): Reading {
  if (reply.length > leadRules.limits.verdict) return { fault: 'The reply is far too long.' };
  const objects = objectsWithAction(answerIn(reply));
  const known = objects.filter(actionOf);
  const readings = (known.length > 0 ? known : objects).map((fields) => toVerdict(fields, tasks));
  const gists = readings.map((it) =>
    'verdict' in it ? JSON.stringify({ ...it.verdict, reason: '' }) : it.fault,
  );
  if (new Set(gists).size > 1) return { fault: 'The reply holds more than one verdict.' };
  return readings.at(-1) ?? { fault: 'The reply holds no JSON object with an action.' };
}
