import { patternOf, screenRules } from './profiles.js';

const { maxRows, start } = screenRules.passage;

/** The row at `at`, joined to the rows that it wraps onto in a narrow pane. */
export function passageAt(rows: readonly string[], at: number): { text: string; end: number } {
  let text = rows[at] ?? '';
  let end = at + 1;
  for (const row of text ? rows.slice(end, at + maxRows) : []) {
    if (row === '' || patternOf(start).test(row)) break;
    text += ` ${row.trim()}`;
    end++;
  }
  return { text, end };
}
