// The review of the whole branch, which ends a run of several tasks or of fixes. What its first round
// confirms becomes tasks. What a second round finds is left to the user.
import { plural } from '@advisor-kit/core';
import { describeNote, noteBrief, raisedNoteSchema } from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import { runRules } from '@advisor-kit/core/rules/run';
import * as z from 'zod';
import { describeReads } from '../advisor/file-tools.js';
import { noteLine } from '../lead/wording.js';
import { secondLookFormat } from '../review/reply.js';
import { redactAll } from '../system/journal.js';
import { planBrief, taskName } from '../tasks/task.js';
import { seriousNotes } from '../workspace/gate.js';
import { bullets, goalSections, section } from './briefing.js';
import type { RunContext } from './context.js';
import { addTask } from './controls.js';
import { type Note, stateOf } from './state.js';
import { askAdvisor, evidenceBetween } from './verdict.js';

const brief = [runRules.branch.brief, noteBrief, runRules.branch.format].join('\n\n');

const replySchema = z.object({
  notes: z.array(raisedNoteSchema).optional(),
  action: z.string().optional(),
  reason: z.string().optional(),
});

/** If the user has rebased the branch, other people's commits lie between its base and its work. */
async function startOfWork({ run, repo, stored }: RunContext): Promise<string> {
  const own = new Set(
    stored.tasks.map(({ status }) => status.kind === 'done' && !status.earlier && status.commit),
  );
  const first = (await repo.log(run.base, run.head)).find(({ commit }) => own.has(commit));
  return (first && (await repo.resolve(`${first.commit}^`))) ?? run.base;
}

/** The serious notes that a second look could not refute. */
async function confirmedNotes(context: RunContext): Promise<Note[]> {
  const { kit, run, stored } = context;
  const evidence = await evidenceBetween(context, {
    from: await startOfWork(context),
    to: run.head,
  });
  const listed = stored.tasks.filter(({ removed }) => !removed);
  const dropped = listed.filter((it) => stateOf(it) === 'dropped').map(taskName);
  const prompt = [
    ...goalSections(run),
    planBrief({ ...stored, tasks: listed }),
    ...section('The user has dropped these:', bullets(dropped)),
    `The whole branch:\n${evidence.sections.join('\n\n')}`,
  ].join('\n\n');
  const question = { brief, revision: evidence.after };
  const first = await askAdvisor(context, {
    ...question,
    prompt,
    schema: replySchema,
    check: ({ notes, action }) =>
      notes || action === 'finished'
        ? undefined
        : 'It has no "notes". With nothing to raise, give [].',
  });
  const snapshot = { id: run.head, at: kit.now().toISOString() };
  const raised = seriousNotes(await evidence.place((await redactAll(kit, first.value)).notes));
  const notes = raised.map((it, at) => ({
    ...it,
    id: `n-${at + 1}`,
    state: 'held' as const,
    snapshot,
  }));
  if (notes.length === 0) return [];
  const look = [reviewRules.headings.secondLook, ...notes.map((it) => describeNote(it))].join('\n');
  const second = await askAdvisor(context, {
    ...question,
    ...secondLookFormat(notes),
    prompt: [prompt, describeReads(first.reads), look].filter(Boolean).join('\n\n'),
  });
  return notes.filter(({ id }) => !second.value.answers.some((it) => it.id === id && !it.stands));
}

/** A note stays open until a review of a later commit no longer finds it. */
export async function reviewBranch(context: RunContext): Promise<void> {
  const { kit, run, store, stored } = context;
  const landed = stored.tasks.filter(({ status }) => status.kind === 'done' && !status.earlier);
  if (landed.length < (run.fixesReview ? 1 : 2)) return;
  if (run.branchReview?.commit === run.head) return;
  kit.progress('The advisor is reading the whole branch');
  const notes = await confirmedNotes(context);
  const fixes = stored.tasks
    .filter(({ addedBy }) => addedBy === 'branch_review')
    .map(({ id }) => id);
  const isFirstRound = fixes.length === 0;
  const text = `The review of the whole branch found ${notes.length > 0 ? plural(notes.length, 'problem') : 'nothing'}. ${notes.map(noteLine).join(' ')}`;
  await store.tell(undefined, 'branch_reviewed', text.trim(), { notes });
  for (const { text, file, line, trigger } of isFirstRound ? notes : []) {
    const place = file && `It is in ${file}${line ? `, line ${line}` : ''}.`;
    const proof = trigger && `Add a test for its trigger: ${trigger}`;
    const words = [`Fix: ${text}`, place, proof].filter(Boolean).join('\n\n');
    fixes.push((await addTask(store, words, 'branch_review')).id);
  }
  run.branchReview = { commit: run.head, fixes, open: notes };
  await store.saveRun();
}
