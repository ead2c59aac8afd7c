// What `advisor status` and `advisor review notes` say about reviews.
import { formatLocalTime, formatSpend, plural } from '@advisor-kit/core';
import { formatCaps } from '@advisor-kit/core/budget';
import { isOpen, type Note, reviewsAreSuspended } from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import { type Conversation, conversationId } from '@advisor-kit/core/turn';
import { capsOf, readDaySpend, readRunSpend, totalSpend } from '../advisor/budget.js';
import type { Kit } from '../system/kit.js';
import { lockHolder } from '../system/lock.js';
import {
  isStandAlone,
  type ReviewState,
  readReviewState,
  reviewRunId,
  reviewStates,
  reviewSwitches,
} from './state.js';

async function summarise(kit: Kit, stored: ReviewState) {
  const { conversation, scope, cwd, last, running, waiting, notes } = stored;
  const isQueued = running ?? waiting;
  const hasReviewer = isQueued && (await lockHolder(kit, reviewRunId(conversation)));
  return {
    id: conversationId(conversation),
    standAlone: isStandAlone(conversation),
    scope,
    cwd,
    /** `queued`: a turn waits and no process is reviewing. */
    state: hasReviewer ? 'reviewing' : isQueued ? 'queued' : 'idle',
    notes: notes.filter(isOpen),
    last,
    spend: totalSpend(await readRunSpend(kit, reviewRunId(conversation))),
  } as const;
}

export type ReviewedConversation = Awaited<ReturnType<typeof summarise>>;

export async function conversationStatus(kit: Kit, conversation: Conversation) {
  const stored = await readReviewState(kit, conversation);
  return stored && summarise(kit, stored);
}

const needsAttention = ({ notes, running, waiting, last }: ReviewState) =>
  notes.some(isOpen) || running || waiting || last?.reason;

export async function reviewStatus(kit: Kit) {
  const stored = (await reviewStates.list(kit)).filter(needsAttention);
  return {
    /** The repositories and profiles where review is on. */
    on: (await reviewSwitches.list(kit)).map(({ scope }) => scope),
    suspended: reviewsAreSuspended(kit.env),
    conversations: await Promise.all(stored.map((state) => summarise(kit, state))),
    today: totalSpend((await readDaySpend(kit)).filter(({ mode }) => mode === 'review')),
  };
}

export type ReviewStatus = Awaited<ReturnType<typeof reviewStatus>>;

/** It quotes no note. */
export function describeReviewStatus({ on, suspended, today, ...status }: ReviewStatus) {
  const conversations = status.conversations.filter(({ standAlone }) => !standAlone);
  const notes = conversations.flatMap((conversation) => conversation.notes);
  const asked = status.conversations.flatMap((it) => (it.standAlone ? it.notes : [])).length;
  const count = (state: Note['state']) => notes.filter((note) => note.state === state).length;
  const failed = conversations.filter(({ last }) => last?.outcome === 'not_reviewed').length;
  const parts = [
    on.length > 0 ? `on in ${on.join(', ')}` : 'off',
    suspended && `suspended by ${reviewRules.offVariable}`,
    conversations.some(({ state }) => state === 'reviewing') && 'reviewing now',
    count('held') > 0 && plural(count('held'), 'unconfirmed note'),
    count('pending') > 0 && plural(count('pending'), 'pending note'),
    failed > 0 && `last turn not reviewed in ${plural(failed, 'conversation')}`,
  ];
  return [
    `Review of every turn: ${parts.filter(Boolean).join(' · ')}`,
    ...(asked > 0 ? [`From advisor review: ${plural(asked, 'open note')}`] : []),
    ...(today.calls > 0 ? [`All reviews today: ${formatSpend(today)}`] : []),
  ].join('\n');
}

/** What to print when review is turned on. `terms` replace the day's caps where the advisor is known. */
export const describeReviewCaps = (settings: Settings, terms?: readonly string[]): string =>
  [
    `Caps for each conversation: ${formatCaps(capsOf(settings, 'run'))}`,
    ...(terms ?? [`Caps for each day, all modes: ${formatCaps(capsOf(settings, 'day'))}`]),
    `Each call: ${settings['review.timeoutSeconds']} s. A turn that advice starts is reviewed too, at most ${reviewRules.furtherRounds} times in a row.`,
  ].join('\n');

/** What is happening in a conversation, and how its last review ended. */
export function describeLastReview({ state, last }: ReviewedConversation): string {
  const now = { reviewing: 'A review is running.', queued: 'A turn waits for review.', idle: '' };
  const outcome = last?.outcome.replace('_', ' ');
  const before = last && `Last review, ${formatLocalTime(last.at)}: ${outcome}.`;
  return [now[state], before, last?.reason].filter(Boolean).join(' ');
}
