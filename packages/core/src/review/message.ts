import { labelled } from '../advisor/index.js';
import { oneLine, plainText } from '../text.js';
import type { Note } from './notes.js';
import { bySeverity, reviewRules } from './rules.js';

/** One note for any reader. Later lines are indented, so that its text cannot pose as a note. */
export function describeNote({ id, severity, text, file, line }: Note): string {
  const place = file ? `\nFile: ${oneLine(file, 300)}${line ? `:${line}` : ''}` : '';
  const body = `${plainText(text)}${place}`.replaceAll('\n', '\n  ');
  return `- [${severity.toUpperCase()}] (${id}) ${body}`;
}

export const noteHeadline = (note: Note): string =>
  describeNote({ ...note, text: oneLine(note.text, 300), file: undefined });

const opening = labelled(reviewRules.headings.advice);
const roomForRest = 80;

/** The pending notes that fit in one message, blockers first. The others stay for the next. */
export function adviceMessage(notes: readonly Note[]): { text: string; ids: string[] } | undefined {
  const pending = notes.filter(({ state }) => state === 'pending').sort(bySeverity);
  const ids: string[] = [];
  let text = opening;
  for (const note of pending) {
    const longer = `${text}\n${describeNote(note)}`;
    if (ids.length > 0 && longer.length > reviewRules.limits.message - roomForRest) break;
    text = longer;
    ids.push(note.id);
  }
  const rest = pending.length - ids.length;
  if (rest > 0) text += `\n\n${rest} more will follow in a later message.`;
  return ids.length > 0 ? { text, ids } : undefined;
}

const groupOf = ({ state, unfounded, accepted }: Note) =>
  accepted ? 'accepted' : unfounded && state === 'resolved' ? 'unfounded' : state;

const stateHeadings: Record<ReturnType<typeof groupOf>, string> = {
  delivered: 'Notes:',
  pending: 'Waiting for delivery:',
  held: 'Held until a later review confirms it:',
  unfounded: 'Unfounded, since the file or the code that it names exists nowhere:',
  resolved: 'Resolved:',
  accepted: 'Raised again, but accepted by the user:',
  rejected: 'Raised again, but rejected by the user:',
};

/** For the user: notes under a heading for each state, the most serious first. */
export const describeNotesByState = (notes: readonly Note[], describe = describeNote): string =>
  Object.entries(stateHeadings)
    .flatMap(([state, heading]) => {
      const group = notes.filter((note) => groupOf(note) === state).sort(bySeverity);
      return group.length > 0 ? [heading, ...group.map(describe)] : [];
    })
    .join('\n');
