import { fenced } from '../text.js';
import { describeNote, noteHeadline } from './message.js';
import type { Note } from './notes.js';
import { reviewRules } from './rules.js';

const { brief, severities, replyFormat, headings, limits } = reviewRules;

export const reviewBrief = [
  brief,
  ['Severities:', ...severities.map(({ name, about }) => `- ${name}: ${about}`)].join('\n'),
  replyFormat,
].join('\n\n');

export interface ShownNote {
  note: Note;
  /** The code that it is about, as it now stands. */
  code?: string;
}

const describeShown = ({ note, code }: ShownNote) =>
  [
    describeNote(note),
    ...(note.quote ? [`It quoted:\n${fenced(note.quote)}`] : []),
    ...(code === undefined ? [] : [`That file now:\n${fenced(code)}`]),
  ].join('\n');

/** The work comes first, so that a second look starts with a prefix that the provider has cached. */
export function reviewPrompt(parts: {
  work: string;
  shown: readonly ShownNote[];
  notes: readonly Note[];
  secondLook: boolean;
}): string {
  const closed = parts.notes
    .filter(({ state, accepted }) => accepted || (state !== 'held' && state !== 'resolved'))
    .slice(-limits.closedPerReview);
  const section = (heading: string, lines: string[]) =>
    lines.length > 0 ? [[heading, ...lines].join('\n')] : [];
  return [
    parts.work,
    ...section(headings.closed, parts.secondLook ? [] : closed.map(noteHeadline)),
    ...section(headings[parts.secondLook ? 'secondLook' : 'held'], parts.shown.map(describeShown)),
  ].join('\n\n');
}
