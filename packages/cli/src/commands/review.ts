import { badInput, exitCodes, stoppedByRule } from '@advisor-kit/core';
import { describeNote, reviewRules } from '@advisor-kit/core/review';
import { conversationId } from '@advisor-kit/core/turn';
import { choiceInput, workerInput } from '@advisor-kit/runtime/advisor';
import { defineOperation } from '@advisor-kit/runtime/operation';
import {
  addNotes,
  describeReviewCaps,
  describeReviewStatus,
  describeStopped,
  forgetOldConversations,
  latestConversation,
  rejectNote,
  reviewIsOn,
  reviewOnRequest,
  reviewStatus,
  testNote,
  turnReviewOff,
  turnReviewOn,
} from '@advisor-kit/runtime/review';
import { loadSettings } from '@advisor-kit/runtime/settings';
import * as z from 'zod';
import { hookHosts } from '../adapters.js';
import { renderConversation, renderReview } from './review-text.js';

const isRule = /^(budget_|review_suspended|nothing_to_review)/;

const run = defineOperation({
  command: 'review run',
  summary: 'Review the uncommitted changes, or the last turn of a transcript',
  input: z.object({
    diff: z.boolean().optional().describe('review the uncommitted changes'),
    transcript: z
      .string()
      .min(1)
      .max(4096)
      .optional()
      .describe('a JSON file with a list of Chat Completions messages'),
    session: z
      .string()
      .trim()
      .min(1)
      .max(200)
      .optional()
      .describe('a name under which held notes are kept from run to run'),
    ...choiceInput,
    ...workerInput,
  }),
  userOnly: ['baseUrl'],
  tool: { name: 'review_run', readOnly: true },
  async run({ diff, transcript, session, workerModel, workerEffort, ...choice }, kit) {
    if (Boolean(diff) === (transcript !== undefined)) {
      throw badInput(
        'bad_usage',
        'Name one thing to review.',
        'Pass either --diff or --transcript FILE.',
      );
    }
    const worker = { model: workerModel, effort: workerEffort };
    const result = await reviewOnRequest(kit, { transcript, session, choice, worker });
    return { ...result, session: session ?? null };
  },
  render: renderReview,
  exitCode({ outcome, problem }) {
    if (outcome !== 'not_reviewed') return exitCodes.done;
    return isRule.test(problem?.code ?? '') ? exitCodes.stoppedByRule : exitCodes.failed;
  },
});

const on = defineOperation({
  command: 'review on',
  summary: 'Review every turn of Claude Code and Codex in this repository',
  input: z.object(choiceInput),
  userOnly: ['baseUrl'],
  async run(choice, kit) {
    const caps = describeReviewCaps(await loadSettings(kit));
    const { scope } = await turnReviewOn(kit, { choice });
    await forgetOldConversations(kit);
    const { listInstalled } = await import('@advisor-kit/runtime/install');
    if (!(await listInstalled(kit)).some((host) => hookHosts.includes(host))) {
      kit.warn(
        `No turn is reviewed until you run \`advisor install\` for ${hookHosts.join(' or ')}.`,
      );
    }
    return { on: true, scope, caps };
  },
  render: ({ scope, caps }) =>
    `Review is on in ${scope} and its worktrees.\n${caps}\n\`advisor review off\` ends it.`,
});

const off = defineOperation({
  command: 'review off',
  summary: 'Stop reviewing turns in this repository, and clear its open notes',
  input: z.object({}),
  async run(_, kit) {
    const stopped = await turnReviewOff(kit);
    return { on: false, ...stopped, stillOn: (await reviewStatus(kit)).on };
  },
  render: ({ stillOn, ...stopped }) =>
    stillOn.length === 0
      ? describeStopped(stopped)
      : `${describeStopped(stopped)}\nIt is still on in ${stillOn.join(', ')}. \`advisor stop\` ends it everywhere.`,
});

const test = defineOperation({
  command: 'review test',
  summary: 'Send a test note to the latest conversation here, without calling a model',
  input: z.object({
    severity: z.string().max(200).optional().describe('nit, concern or blocker'),
    text: z
      .array(z.string().max(reviewRules.limits.noteText))
      .max(500)
      .describe('the note')
      .optional(),
  }),
  positionals: ['severity', 'text'],
  async run({ severity, text }, kit) {
    const given = testNote(severity, text?.join(' '));
    const conversation = (await reviewIsOn(kit)) ? await latestConversation(kit) : undefined;
    if (!conversation) {
      throw stoppedByRule(
        'no_conversation',
        'No conversation is under review here, so the note has nowhere to go.',
        'Run `advisor review on`, let your agent finish one turn in this repository, then try again.',
      );
    }
    const notes = await addNotes(kit, conversation, [given], { source: 'test' });
    return { conversation: conversationId(conversation), notes };
  },
  render: ({ conversation, notes }) =>
    [
      `Queued for ${conversation}, and not delivered yet:`,
      ...notes.map(describeNote),
      'It arrives with the next turn at the latest. `advisor review notes` lists it until then.',
    ].join('\n'),
});

const reject = defineOperation({
  command: 'review reject',
  summary: 'Dismiss a note for good',
  input: z.object({ note: z.string().trim().min(1).max(200).describe("the note's id") }),
  positionals: ['note'],
  run: async ({ note }, kit) => ({ note: await rejectNote(kit, note) }),
  render: ({ note }) => `Rejected:\n${describeNote(note)}`,
});

const notes = defineOperation({
  command: 'review notes',
  summary: 'Show the held and pending notes, and the turns that were not reviewed',
  input: z.object({}),
  run: (_, kit) => reviewStatus(kit),
  render: (status) =>
    [describeReviewStatus(status), ...status.conversations.map(renderConversation)].join('\n\n'),
});

export const operations = [run, on, off, test, reject, notes];
