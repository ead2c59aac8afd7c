// The `advisor review` commands.
import {
  badInput,
  type ExitCode,
  exitCodes,
  formatSpend,
  type Problem,
  plural,
  stoppedByRule,
} from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import {
  bySeverity,
  describeNote,
  describeNotesByState,
  isUnconfirmed,
  maxNoteLength,
  type Severity,
  severities,
} from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import { conversationId } from '@advisor-kit/core/turn';
import * as z from 'zod';
import { choiceInput, describeAdvisors, workerInput } from '../advisor/choose.js';
import { hookHosts } from '../agents/registry.js';
import { runFlags, userOnlyRunFlags } from '../run/flags.js';
import { defineOperation, flagOf } from '../system/operation.js';
import { loadSettings } from '../system/settings.js';
import {
  addNotes,
  describeStopped,
  forgetOldConversations,
  latestConversation,
  testNote,
  turnReviewOff,
} from './control.js';
import { decideNote, listRejections, reopenNote } from './decisions.js';
import { formats, type PrintedReview, verdict } from './formats.js';
import { type RequestedReview, type ReviewRequest, reviewOnRequest } from './on-request.js';
import { reviewIsOn, turnReviewOn } from './state.js';
import {
  describeLastReview,
  describeReviewCaps,
  describeReviewStatus,
  type ReviewedConversation,
  reviewStatus,
} from './status.js';

const refOrPath = (help: string) => z.string().min(1).max(4096).optional().describe(help);

const patterns = (help: string) =>
  z.array(z.string().trim().min(1).max(4096)).max(100).optional().describe(help);

const input = z.object({
  diff: z
    .boolean()
    .optional()
    .describe('review the uncommitted changes; with --base, on top of the branch'),
  staged: z.boolean().optional().describe('review what `git commit` would record'),
  base: refOrPath('review the commits since the merge base with this branch or commit'),
  head: refOrPath(
    'end at this commit instead of HEAD; without --base, review the unpushed commits',
  ),
  commit: refOrPath('review this one commit'),
  patch: refOrPath('review this patch file, or standard input for -'),
  transcript: refOrPath('a JSON file with a list of Chat Completions messages'),
  focus: z.string().trim().min(1).max(4000).optional().describe('what to look at most closely'),
  path: patterns('review only these files; a path, or a pattern as in .gitignore'),
  exclude: patterns('leave these files out; a path, or a pattern as in .gitignore'),
  fresh: z.boolean().optional().describe('review again instead of reusing an earlier result'),
  failOn: z
    .enum(severities)
    .optional()
    .describe('exit 3 on a confirmed note of this severity or worse'),
  format: z.enum(['text', 'markdown', 'sarif', 'github']).optional().describe('how to print it'),
  session: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe('keep unconfirmed notes under this name until the next review'),
  ...choiceInput,
  ...workerInput,
});

/** Returns whether a flag names what to review. Throws if several do, or if one must and none does. */
function requireOneSource(given: z.infer<typeof input>, mayBeNone: boolean): boolean {
  const range = given.base === undefined ? 'head' : 'base';
  const sources = ['diff', 'staged', range, 'commit', 'patch', 'transcript'] as const;
  const isOnBranch = given.base && !given.head;
  const named = sources.filter((it) => given[it] && !(it === 'diff' && isOnBranch)).map(flagOf);
  if (given.transcript && (given.path ?? given.exclude)) {
    throw badInput(
      'bad_usage',
      'A transcript has no files to choose from.',
      'Use --focus instead.',
    );
  }
  if (named.length === 1 || (named.length === 0 && mayBeNone)) return named.length === 1;
  throw badInput(
    'bad_usage',
    `Name one thing to review${named.length > 0 ? `, not ${named.join(' and ')}` : ''}.`,
    'Pass one of --diff, --staged, --base REF, --commit REV, --patch FILE and --transcript FILE.',
  );
}

const exitCodeOf = ({ code }: Problem): ExitCode =>
  /^(budget_|review_suspended|nothing_)/.test(code) ? exitCodes.stoppedByRule : exitCodes.failed;

/** The exit code under `--fail-on`, and the reason for it. */
function judgeGate({ notes, problem }: RequestedReview, failOn: Severity): [ExitCode, string] {
  if (problem?.code === 'nothing_to_review') return [exitCodes.done, 'There is nothing to review.'];
  const serious = notes.filter((it) => !it.accepted && bySeverity(it, { severity: failOn }) <= 0);
  // A review on request marks a note as delivered when it returns it as confirmed.
  const confirmed = serious.filter(({ state }) => state === 'delivered');
  const failed = 'The review fails';
  if (confirmed.length > 0) {
    const remedy = `Fix the code, or decide on a note with \`advisor review reject ${confirmed[0]?.id}\` or \`accept\`.`;
    return [exitCodes.stoppedByRule, `${failed} on ${plural(confirmed.length, 'note')}. ${remedy}`];
  }
  if (problem) return [exitCodeOf(problem), `${failed}, since the work was not wholly reviewed.`];
  if (serious.some(isUnconfirmed)) {
    const why = 'a note was neither confirmed nor withdrawn';
    return [exitCodes.failed, `${failed}, since ${why}. Run it again.`];
  }
  return [exitCodes.done, `No ${failOn} or worse is confirmed.`];
}

function exitCode(review: PrintedReview): ExitCode {
  if (review.gate) return judgeGate(review, review.gate.failOn)[0];
  return review.outcome === 'not_reviewed' ? exitCodeOf(review.problem) : exitCodes.done;
}

type Flags = z.infer<typeof input>;

function requestOf(given: Flags, mayNameNone: boolean): ReviewRequest {
  const { via, model, effort, baseUrl, workerModel, workerEffort, failOn } = given;
  return {
    ...given,
    orBranch: !requireOneSource(given, mayNameNone),
    gate: failOn !== undefined,
    choice: { via, model, effort, baseUrl },
    worker: { model: workerModel, effort: workerEffort },
  };
}

function printed(review: RequestedReview, { failOn, format, session }: Flags) {
  const [code, reason = ''] = failOn ? judgeGate(review, failOn) : [];
  const gate = failOn && { failOn, passed: code === exitCodes.done, reason };
  return { ...review, session: session ?? null, format, gate };
}

const render = (review: PrintedReview, reader?: 'person') =>
  formats[review.format ?? 'text'](review, reader);

const reviewRun = defineOperation({
  command: 'review run',
  summary: 'Review changes, commits, a patch or a transcript',
  input,
  userOnly: ['baseUrl'],
  tool: { name: 'review_run', readOnly: true },
  run: async (given, kit) => printed(await reviewOnRequest(kit, requestOf(given, false)), given),
  render,
  exitCode,
});

const { workerModel, ...runOnly } = runFlags;
const fixInput = input.extend({
  fix: z
    .boolean()
    .optional()
    .describe(
      'have a worker fix the confirmed notes on a new branch; the flags below are for that run',
    ),
  workerModel,
  ...runOnly,
});

function checkFixUsage(given: z.infer<typeof fixInput>): void {
  const names = Object.entries(given).flatMap(([name, value]) => (value === undefined ? [] : name));
  const stray = given.fix
    ? ['patch', 'transcript', 'session', 'format'].find((name) => names.includes(name))
    : Object.keys(runOnly).find((name) => names.includes(name) && !(name in input.shape));
  if (!stray) return;
  const message = `${flagOf(stray)} ${given.fix ? 'cannot be used with' : 'needs'} --fix.`;
  throw badInput('bad_usage', message, 'Leave it out. See `advisor review --help`.');
}

const review = defineOperation({
  command: 'review',
  summary: 'Review your branch, with the uncommitted changes on top',
  input: fixInput,
  userOnly: ['fix', ...userOnlyRunFlags],
  async run(given, kit) {
    checkFixUsage(given);
    const flags = { ...given, workerModel: given.workerModel?.[0] };
    const request = requestOf(flags, true);
    if (!given.fix)
      return { ...printed(await reviewOnRequest(kit, request), flags), fix: undefined };
    const { reviewAndFix } = await import('./fix.js');
    const { fix, ...first } = await reviewAndFix(kit, request, given, given.failOn);
    // With fixes, the gate is about the work as they leave it. Without --fail-on, nits pass.
    const gated = { ...flags, failOn: given.failOn ?? 'concern' };
    if (!fix) return { ...printed(first, gated), fix };
    const again = fix.review && printed(fix.review, gated);
    return { ...printed(first, { ...flags, failOn: undefined }), fix: { ...fix, review: again } };
  },
  render({ fix, ...first }, reader) {
    if (!fix) return render(first, reader);
    if (!fix.review) return `${render(first, reader)}\n\n${fix.summary.trim()}`;
    return [
      `Before the fixes:\n${verdict(first)}`,
      fix.summary.trim(),
      `With the fixes:\n${render(fix.review, reader)}`,
    ].join('\n\n');
  },
  exitCode({ fix, ...first }) {
    if (!fix) return exitCode(first);
    if (fix.run.running) return exitCodes.done;
    // Without a commit the notes still stand, and an accepted one fails no gate.
    if (fix.run.needsYou || !fix.review || fix.review.notes.some(({ accepted }) => accepted)) {
      return exitCodes.stoppedByRule;
    }
    return exitCode(fix.review);
  },
});

const on = defineOperation({
  command: 'review on',
  summary: 'Review every turn of your coding agents in this repository',
  input: z.object(choiceInput),
  userOnly: ['baseUrl'],
  async run(choice, kit) {
    const settings = await loadSettings(kit);
    const { scope } = await turnReviewOn(kit, { choice });
    await forgetOldConversations(kit);
    const { listInstalled } = await import('../install/apply.js');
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
    text: z.array(z.string().max(maxNoteLength)).max(500).describe('the note').optional(),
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

const noteId = z.string().trim().min(1).max(200).describe("the note's id");
const { rejectionsFile } = reviewRules;

const accept = defineOperation({
  command: 'review accept',
  summary: 'Confirm a note, so that it goes to the worker and no longer triggers --fail-on',
  input: z.object({ note: noteId }),
  positionals: ['note'],
  run: async ({ note }, kit) => ({ note: await decideNote(kit, note, { verb: 'accept' }) }),
  render: ({ note }) =>
    `Accepted:\n${describeNote(note)}\nIt fails no gate, and stays a finding until it is fixed.`,
});

const reject = defineOperation({
  command: 'review reject',
  summary: 'Dismiss a note that is wrong, in this whole repository',
  input: z.object({
    note: noteId,
    reason: z.string().trim().max(500).optional().describe('why it is wrong, for the advisor'),
    share: z.boolean().optional().describe(`also write it to ${rejectionsFile}, for CI and others`),
  }),
  positionals: ['note'],
  async run({ note, ...decision }, kit) {
    const file = decision.share ? rejectionsFile : null;
    return { note: await decideNote(kit, note, { ...decision, verb: 'reject' }), file };
  },
  render: ({ note, file }) =>
    [
      `Rejected:\n${describeNote(note)}`,
      ...(file ? [`Commit ${file}. Others' reviews honour it once it is on their base.`] : []),
      `\`advisor review reopen ${note.id}\` undoes this.`,
    ].join('\n'),
});

const reopen = defineOperation({
  command: 'review reopen',
  summary: 'Undo `accept` or `reject`',
  input: z.object({ note: noteId }),
  positionals: ['note'],
  run: ({ note }, kit) => reopenNote(kit, note),
  render: ({ note, file }) =>
    `Reopened:\n${describeNote(note)}${file ? `\nCommit ${file}, which no longer has it.` : ''}`,
});

const rejected = defineOperation({
  command: 'review rejected',
  summary: 'List the rejected notes of this repository',
  input: z.object({}),
  run: async (_, kit) => ({ notes: await listRejections(kit) }),
  render: ({ notes }) =>
    notes
      .map(
        (note) =>
          `${describeNote(note)}\n  ${note.shared ? `In ${rejectionsFile}` : 'Only on this machine'}`,
      )
      .join('\n') || 'No note is rejected here.',
});

const renderConversation = (conversation: ReviewedConversation): string =>
  [
    conversation.standAlone
      ? `From \`advisor review\` in ${conversation.cwd}`
      : `${conversation.id} in ${conversation.cwd} · ${formatSpend(conversation.spend)}`,
    describeLastReview(conversation),
    describeNotesByState(conversation.notes),
  ]
    .filter(Boolean)
    .join('\n');

const notes = defineOperation({
  command: 'review notes',
  summary: 'Show the open notes, and the turns that were not reviewed',
  input: z.object({}),
  run: (_, kit) => reviewStatus(kit),
  render: (status) =>
    [describeReviewStatus(status), ...status.conversations.map(renderConversation)].join('\n\n'),
});

export const operations = [
  review,
  reviewRun,
  on,
  off,
  test,
  accept,
  reject,
  reopen,
  rejected,
  notes,
];
