// What the advisor returns from a review and from a second look.
import { oneLine, type Problem } from '@advisor-kit/core';
import {
  isSameNote,
  type Note,
  needsConfirmation,
  noteIdPattern,
  type RaisedNote,
  raisedNoteSchema,
  readNotes,
  severities,
} from '@advisor-kit/core/notes';
import * as z from 'zod';
import type { ReplyFormat } from '../advisor/reply.js';

export interface Reply {
  notes: RaisedNote[];
  /** Why the reply is not a whole review. Silence about a note means something only without one. */
  problem?: Problem;
}

export const incompleteReply = (code: string, message: string): Problem => ({
  code,
  message,
  remedy: 'If it happens again, choose another model for the advisor.',
});

function replyOf(raised: RaisedNote[], problem?: Problem): Reply {
  const notes = readNotes(raised);
  if (problem || notes.length === raised.length) return { notes, problem };
  const message = `The advisor raised ${raised.length} notes, and only the ${notes.length} most serious are kept.`;
  return { notes, problem: incompleteReply('cut_off', message) };
}

const taggedLine = new RegExp(
  `^[ \\t#*_+•\\d.)-]{0,16}\\[(${severities.join('|')})\\][*_:]{0,3}(?: ?\\((${noteIdPattern})\\))?`,
  'gim',
);

/**
 * For a model that does not write JSON: each line that starts with a severity in brackets begins a
 * note, which runs to the next. Text before the first may be a finding too, so the user is shown it.
 */
export function readTaggedNotes(text: string): Reply | undefined {
  // A tag in a code block is only quoted. Dots keep the position of all that follows.
  const outsideCode = text.replace(/^```.*?^```/gms, (block) => '.'.repeat(block.length));
  const tags = [...outsideCode.matchAll(taggedLine)];
  const notes = tags.map(({ 0: tag, 1: name = '', 2: repeats, index }, at) => ({
    severity: raisedNoteSchema.shape.severity.parse(name.toLowerCase()),
    text: text.slice(index + tag.length, tags[at + 1]?.index),
    repeats,
  }));
  if (notes.length === 0) return undefined;
  const prose = oneLine(text.slice(0, tags[0]?.index), 300);
  const message = `The advisor also wrote text that is no note: "${prose}"`;
  return replyOf(notes, prose ? incompleteReply('unreadable_reply', message) : undefined);
}

const reviewSchema = z
  .looseObject({
    notes: z.array(raisedNoteSchema),
    readAll: z.boolean().optional(),
    unreviewed: z.string().optional(),
  })
  .refine(
    ({ readAll, unreviewed }) => !(readAll && unreviewed),
    '"unreviewed" must be null when "readAll" is true',
  )
  // A field of the model's own, such as "summary" or "issues", may hold the very fault.
  .refine(
    ({ notes, readAll, unreviewed, ...others }) =>
      notes.length > 0 || Object.values(others).flat().filter(Boolean).length === 0,
    'each fault must be in "notes", and no other field is allowed',
  )
  .transform(({ notes, readAll, unreviewed }) => {
    const message = `The advisor could not read its input: "${oneLine(unreviewed || 'it gave no reason', 200)}"`;
    const isWhole = readAll ?? !unreviewed;
    return replyOf(notes, isWhole ? undefined : incompleteReply('not_read', message));
  });

/** The part of `ask`'s question that reads a review. `known` are the notes that it may repeat. */
export const reviewFormat = (known: readonly Note[]) => ({
  schema: reviewSchema,
  readText: readTaggedNotes,
  check: ({ notes }: Reply) =>
    notes.every(({ text, repeats }) => text || known.some(({ id }) => id === repeats))
      ? undefined
      : 'A note has no text.',
});

/**
 * For a model that does not write JSON: a tagged line confirms the note that it raises again. A note
 * that it leaves out gets no answer, because silence is no reason to withdraw it.
 */
function confirmationsIn({ notes }: Reply, shown: readonly Note[]) {
  const serious = notes.filter(({ severity }) => needsConfirmation(severity));
  // Asked about one note and told to raise nothing else, a model that raises one means that one.
  const isReworded = shown.length === 1 && notes.length === 1 && serious.length === 1;
  const confirmed = shown.filter(
    (note) => isReworded || notes.some((raised) => isSameNote(note, raised)),
  );
  return { answers: confirmed.map(({ id }) => ({ id, stands: true })) };
}

export interface SecondLook {
  answers: { id: string; stands: boolean; repeats?: unknown }[];
}

/** Reads whether each of the `shown` notes stands, and which of the `decided` ones it repeats. */
export function secondLookFormat(
  shown: readonly Note[],
  decided: readonly Note[] = [],
): ReplyFormat<SecondLook> {
  // The reason comes first, so that a model that writes in order has thought before it answers.
  const answer = z.object({
    id: z.enum(shown.map(({ id }) => id)),
    reason: z.string().optional(),
    stands: z.boolean(),
    ...(decided.length > 0 && { repeats: z.enum(decided.map(({ id }) => id)).optional() }),
  });
  return {
    schema: z.object({ answers: z.array(answer) }),
    readText(text: string) {
      const review = readTaggedNotes(text);
      return review && confirmationsIn(review, shown);
    },
  };
}
