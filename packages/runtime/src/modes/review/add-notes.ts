import { badInput, keepEnds, oneLine } from '@advisor-kit/core';
import { type Note, reviewRules, severities } from '@advisor-kit/core/review';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Kit } from '../../platform/kit.js';
import { redact } from '../../platform/redaction/index.js';
import { newNoteId } from './review.js';
import { changeState } from './state.js';
import { reviewScope } from './switch.js';

/** Adds notes that no review raised: a test of delivery, or notes from another tool. */
export async function addNotes(
  kit: Kit,
  conversation: Conversation,
  given: readonly Pick<Note, 'severity' | 'text' | 'state'>[],
  { source, scope = reviewScope(kit.cwd) }: { source: string; scope?: string },
): Promise<Note[]> {
  const { noteText, keptNotes } = reviewRules.limits;
  const snapshot = { id: source, at: kit.now().toISOString() };
  const added: Note[] = [];
  for (const note of given.slice(-keptNotes)) {
    const text = keepEnds(await redact(kit, note.text), noteText);
    added.push({
      ...note,
      id: newNoteId({ ...note, text: `${snapshot.at} ${text}` }, added),
      text,
      snapshot,
    });
  }
  await changeState(kit, conversation, (state) => ({
    ...state,
    // The user's command is their word to go on, like a message of theirs.
    ...(source === 'test' && kit.caller === 'user' && { rounds: 0, interrupted: false }),
    scope,
    notes: [...state.notes, ...added],
  }));
  return added;
}

/** The note of a delivery test. It is pending at once, whatever its severity. */
export function testNote(typed = 'nit', text = ''): Pick<Note, 'severity' | 'text' | 'state'> {
  const severity = severities.find((name) => name === typed.toLowerCase());
  if (!severity) {
    throw badInput(
      'bad_severity',
      `"${oneLine(typed, 40)}" is not a severity.`,
      `Start with one of ${severities.join(', ')}, then the note.`,
    );
  }
  return { severity, text: text.trim() || reviewRules.testNote, state: 'pending' };
}
