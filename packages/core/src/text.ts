// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these patterns exist to remove them
const escapeSequences =
  /(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,8}[@-~]|\x1b[\]P_^X][^\x07\x1b\n]{0,4096}(?:\x07|\x1b\\)/g;
const controlCharacters =
  /[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: end

/** Text that a terminal can only display: no escapes, controls, zero-width spaces or direction overrides. */
export function plainText(text: string): string {
  return text
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(escapeSequences, '')
    .replace(controlCharacters, '');
}

const withoutSplitPairs = (text: string) => text.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');

/** Plain text on one line of at most `limit` characters. */
export function oneLine(text: string, limit = Number.POSITIVE_INFINITY): string {
  const line = plainText(text).replace(/\s+/g, ' ').trim();
  return line.length <= limit ? line : `${withoutSplitPairs(line.slice(0, limit - 1))}…`;
}

/** At most `limit` characters, cut in the middle: a log's verdict is usually at its end. */
export function keepEnds(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const marker = (count: number) => `\n[… ${count} characters left out …]\n`;
  const room = limit - marker(text.length).length;
  if (room <= 0) return withoutSplitPairs(text.slice(0, Math.max(0, limit)));
  const head = withoutSplitPairs(text.slice(0, Math.floor(room / 2)));
  const tail = withoutSplitPairs(text.slice(-Math.ceil(room / 2)));
  return head + marker(text.length - head.length - tail.length) + tail;
}

/** A Markdown code block that its content cannot close. */
export function fenced(text: string): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}${text.endsWith('\n') ? '' : '\n'}${fence}`;
}

/** Six digits that stand for a text. Hashed by hand: loading `node:crypto` would slow a hook. */
export function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return ((hash ^ (hash >>> 24)) & 0xffffff).toString(16).padStart(6, '0');
}

export const formatCount = (count: number): string =>
  String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export const formatDollars = (amount: number): string =>
  `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;

export function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${Number((milliseconds / 1000).toFixed(1))} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`;
}

/** `2026-03-01 14:05:09` on the user's own clock. */
export function formatLocalTime(time: Date | string): string {
  const date = new Date(time);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace('T', ' ');
}

/** One word for a POSIX shell. */
export const shellWord = (word: string): string =>
  /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
