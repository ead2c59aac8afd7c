import { formatSpend, stoppedByRule } from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import { describeNote, describeNotesByState, reviewRules } from '@advisor-kit/core/review';
import { conversationId } from '@advisor-kit/core/turn';
import { choiceInput, describeAdvisors } from '@advisor-kit/runtime/advisor';
import { defineOperation } from '@advisor-kit/runtime/operation';
import {
  acceptNote,
  addNotes,
  describeLastReview,
  describeReviewCaps,
  describeReviewStatus,
  describeStopped,
  forgetOldConversations,
  latestConversation,
  type ReviewedConversation,
  rejectNote,
  reviewIsOn,
  reviewStatus,
  testNote,
  turnReviewOff,
  turnReviewOn,
} from '@advisor-kit/runtime/review';
import { loadSettings } from '@advisor-kit/runtime/settings';
import * as z from 'zod';
import { hookHosts } from '../adapters.js';
import { runOperations } from './review-run.js';

const on = defineOperation({
  command: 'review on',
  summary: 'Review every turn of your coding agents in this repository',
  input: z.object(choiceInput),
  userOnly: ['baseUrl'],
  async run(choice, kit) {
    const settings = await loadSettings(kit);
    const { scope } = await turnReviewOn(kit, { choice });
    await forgetOldConversations(kit);
    const { listInstalled } = await import('@advisor-kit/runtime/install');
    const hosts = (await listInstalled(kit)).filter((host) => hookHosts.includes(host));
    if (hosts.length === 0) {
      kit.warn(
        `No turn is reviewed until you run \`advisor install\` for ${hookHosts.join(' or ')}.`,
      );
    }
    const workers = (hosts.length > 0 ? hosts : hookHosts).flatMap((host) => agentOf(host) ?? []);
    const caps = describeReviewCaps(
      settings,
      await describeAdvisors(kit, settings, choice, workers),
    );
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

const oneNote = z.object({ note: z.string().trim().min(1).max(200).describe("the note's id") });

const accept = defineOperation({
  command: 'review accept',
  summary: 'Close a note that is right, so that it fails no later review',
  input: oneNote,
  positionals: ['note'],
  run: async ({ note }, kit) => ({ note: await acceptNote(kit, note) }),
  render: ({ note }) => `Accepted:\n${describeNote(note)}`,
});

const reject = defineOperation({
  command: 'review reject',
  summary: 'Dismiss a note for good',
  input: oneNote,
  positionals: ['note'],
  run: async ({ note }, kit) => ({ note: await rejectNote(kit, note) }),
  render: ({ note }) => `Rejected:\n${describeNote(note)}`,
});

const renderConversation = (conversation: ReviewedConversation): string =>
  [
    `${conversation.id} in ${conversation.cwd} · ${formatSpend(conversation.spend)}`,
    describeLastReview(conversation),
    describeNotesByState(conversation.notes),
  ]
    .filter(Boolean)
    .join('\n');

const notes = defineOperation({
  command: 'review notes',
  summary: 'Show the held and pending notes, and the turns that were not reviewed',
  input: z.object({}),
  run: (_, kit) => reviewStatus(kit),
  render: (status) =>
    [describeReviewStatus(status), ...status.conversations.map(renderConversation)].join('\n\n'),
});

export const operations = [...runOperations, on, off, test, accept, reject, notes];
