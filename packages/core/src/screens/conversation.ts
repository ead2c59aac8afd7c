import { isIndented } from './input-box.js';
import { matchesAny, patternOf, screenProfile } from './profiles.js';

export interface Exchange {
  /** The prompt's rows, and any indented rows under it. */
  prompt: string[];
  /** The rows from there to the next prompt. */
  response: string[];
}

/** The exchanges whose prompt is still in `history`, oldest first. */
export function exchangesIn(kind: string, history: readonly string[]): Exchange[] {
  const profile = screenProfile(kind);
  const exchanges: Exchange[] = [];
  for (const row of history) {
    const current = exchanges.at(-1);
    if (profile && patternOf(profile.prompt).test(row)) {
      exchanges.push({ prompt: [row.slice(2)], response: [] });
    } else if (current?.response.length === 0 && isIndented(row)) current.prompt.push(row.slice(2));
    else current?.response.push(row);
  }
  return exchanges;
}

/** The last block that the agent wrote in these rows. Undefined when its start is not there. */
export function lastReplyIn(kind: string, rows: readonly string[]): string | undefined {
  const profile = screenProfile(kind);
  if (!profile) return undefined;
  const start = rows.findLastIndex((row) => matchesAny([profile.prompt, profile.reply], row));
  if (!patternOf(profile.reply).test(rows[start] ?? '')) return undefined;
  const end = rows.findIndex((row, at) => at > start && !isIndented(row));
  const block = rows.slice(start, end < 0 ? undefined : end);
  return block
    .map((row) => row.slice(2))
    .join('\n')
    .trim();
}

/** Whether the draft is this text and nothing else, or the chip that this text collapses to. */
export function draftIs(kind: string, draft: string | null, text: string): boolean {
  if (!draft) return false;
  if (draft.replace(/\s/g, '') === text.replace(/\s/g, '')) return true;
  const profile = screenProfile(kind);
  const chip = profile && patternOf(profile.pasteChip).exec(draft.replace(/\s+/g, ' ').trim());
  if (!chip) return false;
  const { newlines = '0', lines, characters } = chip.groups ?? {};
  if (lines) return Number(lines) === text.split('\n').length;
  return characters === undefined
    ? Number(newlines) === text.split('\n').length - 1
    : Number(characters) === [...text].length;
}

/** The first row of each prompt that waits for the running turn. */
export function queuedIn(kind: string, history: readonly string[]): string[] {
  const queued = screenProfile(kind)?.queued;
  return queued ? history.filter((row) => patternOf(queued).test(row)) : [];
}
