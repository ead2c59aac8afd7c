// What the user decides about a note: that it is right, or wrong. A rejection holds in the whole
// repository, and can be committed to it.
import { join } from 'node:path';
import { badInput, messageOf, oneLine, stoppedByRule } from '@advisor-kit/core';
import {
  isDecided,
  isRejected,
  isUnconfirmed,
  type Note,
  noteIdPattern,
  noteSchema,
} from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Conversation } from '@advisor-kit/core/turn';
import * as z from 'zod';
import { decodeText, readUserFile, withoutPasteMarks, writeWholeFile } from '../system/files.js';
import { runGit } from '../system/git.js';
import { record } from '../system/journal.js';
import { parseEditedJson } from '../system/json.js';
import type { Kit } from '../system/kit.js';
import { redact } from '../system/redaction.js';
import {
  isStandAlone,
  type NoteStore,
  readReviewState,
  reviewRunId,
  reviewScope,
  reviewStates,
  standAloneReviews,
  updateReviewState,
  worktreeOf,
} from './state.js';

const { rejectionsFile } = reviewRules;
const maxFileBytes = 2_000_000;

const sharedNote = noteSchema
  .pick({ severity: true, text: true, trigger: true, file: true, quote: true, reason: true })
  .extend({ id: z.string().regex(new RegExp(`^${noteIdPattern}$`)) });
const sharedFile = z.object({ version: z.literal(1), rejected: z.array(sharedNote) });

function parseShared(text = '', name: string = rejectionsFile): Note[] {
  if (!text.trim()) return [];
  try {
    const snapshot = { id: rejectionsFile, at: new Date(0).toISOString() };
    // The kit rewrites this file, and would drop a comment.
    const { rejected } = sharedFile.parse(
      parseEditedJson(withoutPasteMarks(text), { comments: false }),
    );
    return rejected.map((note) => ({ ...note, state: 'rejected', snapshot }));
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    const remedy = 'Correct it, or restore it from git. A merge may have left its markers there.';
    throw badInput('bad_rejections', `${name} cannot be read: ${oneLine(why, 300)}`, remedy);
  }
}

const sharedPath = (kit: Kit) => join(worktreeOf(kit.cwd), rejectionsFile);
const sharedOnDisk = async (kit: Kit) =>
  parseShared(await readUserFile(sharedPath(kit), maxFileBytes));

async function writeShared(kit: Kit, notes: Note[]): Promise<void> {
  // Ids are digests, so in this order two branches seldom add their notes at the same place.
  const rejected = notes.toSorted((a, b) => a.id.localeCompare(b.id));
  const text = JSON.stringify(sharedFile.parse({ version: 1, rejected }), null, 2);
  await writeWholeFile(sharedPath(kit), `${text}\n`, 0o644);
}

async function sharedIn(kit: Kit, commit: string): Promise<Note[]> {
  const git = { ...kit, cwd: worktreeOf(kit.cwd) };
  const name = `${rejectionsFile} of ${commit.slice(0, 12)}`;
  const show = ['cat-file', 'blob', `${commit}:${rejectionsFile}`];
  const blob = await runGit(git, show, { maxBuffer: maxFileBytes });
  if (!blob.ok && blob.tooLarge) kit.warn(`${name} is over 2 MB, so it is not used.`);
  return blob.ok ? parseShared(decodeText(blob.stdout, name), name) : [];
}

const oneOfEach = (notes: Note[]) => [...new Map(notes.map((note) => [note.id, note])).values()];

/**
 * The user's own rejections in this repository, and those that `commit` holds. The file on disk does
 * not count, since the work under review may have written it.
 */
export async function readRejections(kit: Kit, commit: string | undefined): Promise<Note[]> {
  const own = await readReviewState(kit, standAloneReviews(reviewScope(kit.cwd)));
  const shared = commit ? await sharedIn(kit, commit) : [];
  return oneOfEach([...shared, ...(own?.notes.filter(isRejected) ?? [])]);
}

/** A review sees the `rejections` among its notes. They are not stored with them, so one undo is enough. */
export function withRejections(store: NoteStore, rejections: Note[]): NoteStore {
  const ids = new Set(rejections.map(({ id }) => id));
  const others = (notes: Note[]) => notes.filter(({ id }) => !ids.has(id));
  return async (update) => {
    const stored = await store(async (own) => {
      const all = [...rejections, ...others(own)];
      const next = await update(all);
      return next === all ? own : others(next);
    });
    return [...rejections, ...others(stored)];
  };
}

/** An id is made from the note, so several conversations may have it. This repository's go first. */
async function findStored(kit: Kit, typed: string) {
  const id = `n-${typed.toLowerCase().replace(/^\W*(n-?)?|\W*$/g, '')}`;
  const all = (await reviewStates.list(kit))
    .flatMap(({ notes, conversation, cwd }) =>
      notes.filter((note) => note.id === id).map((note) => ({ note, conversation, cwd })),
    )
    .sort((a, b) => b.note.snapshot.at.localeCompare(a.note.snapshot.at));
  const here = all.filter(({ cwd }) => reviewScope(cwd) === reviewScope(kit.cwd));
  return { id, found: here.length > 0 ? here : all.slice(0, 1) };
}

async function replaceNote(kit: Kit, conversation: Conversation, note: Note): Promise<void> {
  await updateReviewState(kit, conversation, (state) => ({
    ...state,
    notes: oneOfEach([...state.notes, note]),
  }));
}

export interface Decision {
  verb: 'accept' | 'reject';
  reason?: string;
  /** Also writes a rejection to the repository's file. */
  share?: boolean;
}

/** An accepted note is confirmed, so it goes to the worker, and it stays a finding until it is fixed. */
export async function decideNote(kit: Kit, typed: string, decision: Decision): Promise<Note> {
  const { verb, share } = decision;
  const { id, found } = await findStored(kit, typed);
  const [latest] = found;
  if (!latest) {
    throw badInput(
      'unknown_note',
      `There is no note ${oneLine(typed, 40)}.`,
      'A review prints each note with its id, and `advisor review notes` lists the open ones. For a note from CI, run the same review here first.',
    );
  }
  const isUsers = found.some((it) => isStandAlone(it.conversation) || isUnconfirmed(it.note));
  if (kit.caller !== 'user' && (isUsers || share)) {
    throw stoppedByRule(
      'user_only',
      `Only the user may ${verb} a note that is unconfirmed or could fail a gate, and this command comes from an agent's shell.`,
      `Ask the user to run \`advisor review ${verb} ${id}\` in their own terminal.`,
    );
  }
  const reason = decision.reason ? await redact(kit, decision.reason) : latest.note.reason;
  function decided(note: Note): Note {
    if (verb === 'reject') return { ...note, state: 'rejected', accepted: undefined, reason };
    const state = note.state === 'delivered' ? 'delivered' : 'pending';
    return { ...note, state, accepted: true, unfounded: undefined, reason: undefined };
  }

  const result = decided(latest.note);
  if (share) await writeShared(kit, oneOfEach([...(await sharedOnDisk(kit)), result]));
  for (const { conversation, note } of found) await replaceNote(kit, conversation, decided(note));
  if (verb === 'reject' && kit.caller === 'user') {
    const there = { ...kit, cwd: latest.cwd };
    await replaceNote(there, standAloneReviews(reviewScope(latest.cwd)), result);
  }
  const run = reviewRunId(latest.conversation);
  await record(kit, { mode: 'review', run, event: `${verb}ed`, text: `${id}: ${result.text}` });
  return result;
}

export const rejectNote = (kit: Kit, typed: string) => decideNote(kit, typed, { verb: 'reject' });

/** Undoes a decision, here and in the repository's file. The next review judges the note afresh. */
export async function reopenNote(kit: Kit, typed: string) {
  const { id, found } = await findStored(kit, typed);
  const decided = found.filter(({ note }) => isDecided(note));
  const shared = await sharedOnDisk(kit);
  const inFile = shared.find((note) => note.id === id);
  const first = decided[0]?.note ?? inFile;
  if (!first) {
    const message = `No note ${oneLine(typed, 40)} has been accepted or rejected.`;
    throw badInput('unknown_note', message, '`advisor review rejected` lists the rejected ones.');
  }
  const reopened = (note: Note): Note => ({
    ...note,
    state: isRejected(note) ? 'held' : note.state,
    accepted: undefined,
    reason: undefined,
  });
  if (inFile) await writeShared(kit, shared.toSpliced(shared.indexOf(inFile), 1));
  for (const { conversation, note } of decided)
    await replaceNote(kit, conversation, reopened(note));
  await record(kit, { mode: 'review', event: 'reopened', text: `${id}: ${first.text}` });
  return { note: reopened(first), file: inFile ? rejectionsFile : null };
}

/** Every rejection in this repository. `shared` says that the repository's file has it. */
export async function listRejections(kit: Kit) {
  const shared = await sharedOnDisk(kit);
  const stored = (await reviewStates.list(kit))
    .filter(({ cwd }) => reviewScope(cwd) === reviewScope(kit.cwd))
    .flatMap(({ notes }) => notes.filter(isRejected));
  return oneOfEach([...shared, ...stored]).map((note) => ({
    ...note,
    shared: shared.some(({ id }) => id === note.id),
  }));
}
