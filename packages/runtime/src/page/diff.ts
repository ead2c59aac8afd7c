// A task's diff, with the advisor's notes on their lines.
import { formatCount } from '@advisor-kit/core';
import type { TaskDiff } from '../report/details.js';
import { listSome, tones } from '../report/view.js';
import type { Note } from '../run/state.js';
import { badge, html, type Markup, type Part } from './markup.js';

interface Line {
  kind: 'added' | 'removed' | 'same' | 'place';
  text: string;
  /** In the new file, or for a removed line in the old. */
  number?: number;
}

const lineKinds: Record<string, Line['kind']> = { '+': 'added', '-': 'removed', ' ': 'same' };

function filesOf({ patch, paths }: TaskDiff) {
  const files: { path: string; lines: Line[] }[] = [];
  let next: { before: number; after: number } | undefined;
  for (const raw of patch.replace(/\n$/, '').split('\n')) {
    const text = raw.replace(/\r$/, '').replace(/[\r\u2028\u2029]/g, '␍');
    const range = /^@@ -(\d+),\d+ \+(\d+)/.exec(text);
    const kind = lineKinds[text.charAt(0)] ?? 'place';
    // After a cut in a long file, the numbers are unknown until the next hunk.
    if (kind === 'place' && !text.startsWith('\\'))
      next = range ? { before: Number(range[1]), after: Number(range[2]) } : undefined;
    if (text.startsWith('diff --git ')) {
      files.push({ path: paths[files.length] ?? text, lines: [] });
      continue;
    }
    const number = kind === 'place' ? undefined : next?.[kind === 'removed' ? 'before' : 'after'];
    files.at(-1)?.lines.push({ kind, text: kind === 'place' ? text : text.slice(1), number });
    if (next && (kind === 'same' || kind === 'removed')) next.before++;
    if (next && (kind === 'same' || kind === 'added')) next.after++;
  }
  return files;
}

export const placeOf = ({ file, line }: Pick<Note, 'file' | 'line'>) =>
  file && html`<code>${file}${line ? `:${line}` : ''}</code>`;

/** `about` stands beside its severity. */
export const drawNote = (note: Note, about: Part, more?: Part): Markup =>
  html`<div class="note ${tones[note.severity] ?? 'plain'}"><p class="about">${badge(tones[note.severity], note.severity)} ${about}</p><p class="words">${note.text}</p>${
    note.trigger && html`<p class="words quiet">Trigger: ${note.trigger}</p>`
  }${more}</div>`;

type TaskNote = Note & { fate: 'sent' | 'open' };

const fates = { sent: 'Caught in an earlier version, and sent back', open: 'Still open' };

/** With `takesComments`, a line's number is a button. One of a file's is in the tab order. */
export function drawDiff(diff: TaskDiff | undefined, notes: TaskNote[], takesComments: boolean) {
  const unplaced = new Set(notes);

  function drawFile({ path, lines }: ReturnType<typeof filesOf>[number]): Markup {
    const count = (kind: string) => formatCount(lines.filter((it) => it.kind === kind).length);
    const first = lines.find(({ number }) => number);
    const rows = lines.map((line) => {
      const { kind, text, number } = line;
      const here = notes.filter(
        (it) => it.file === path && number && it.line === number && kind !== 'removed',
      );
      for (const note of here) unplaced.delete(note);
      const gutter =
        takesComments && number
          ? html`<button type="button" tabindex="${line === first ? 0 : -1}" title="Comment on this line">${number}</button>`
          : html`<i>${number}</i>`;
      return html`<div class="line">${gutter}<span class="${kind}">${text}</span></div>${here.map((note) => drawNote(note, fates[note.fate]))}`;
    });
    return html`<details class="file" open data-path="${path}"><summary><code>${path}</code><span><ins>+${count('added')}</ins> <del>−${count('removed')}</del></span></summary><div class="lines">${rows}</div></details>`;
  }

  const files = diff ? filesOf(diff).map(drawFile) : [];
  const named = diff?.omitted.map(({ path, reason }) => `${path} (${reason})`) ?? [];
  const remark = diff?.failure
    ? `The diff is not shown. ${diff.failure}`
    : named.length > 0 && `Left out of the diff: ${listSome(named, named.length)}`;
  return [
    ...[...unplaced].map((note) => drawNote(note, html`${fates[note.fate]} ${placeOf(note)}`)),
    ...files,
    ...(remark ? [html`<p class="quiet">${remark}</p>`] : []),
  ];
}
