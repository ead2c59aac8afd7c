import { formatSpend, plural } from '@advisor-kit/core';
import { labelled } from '@advisor-kit/core/advisor';
import { describeOmissions } from '@advisor-kit/core/evidence';
import { describeNotesByState } from '@advisor-kit/core/review';
import { describeCall } from '@advisor-kit/runtime/advisor';
import {
  describeLastReview,
  type RequestedReview,
  type ReviewedConversation,
} from '@advisor-kit/runtime/review';

function verdict({ outcome, notes, problem }: RequestedReview): string {
  if (outcome === 'clean') return 'Clean: the advisor raised nothing new.';
  const standing = notes.filter(({ state }) => state !== 'resolved' && state !== 'rejected');
  if (outcome === 'findings') return `Findings: ${plural(standing.length, 'note')}.`;
  const heading = outcome === 'partial' ? 'Only partly reviewed' : 'Not reviewed';
  return `${heading}: ${problem?.message}\n${problem?.remedy}`;
}

export function renderReview(result: RequestedReview & { session: string | null }): string {
  const { notes, omitted, usage, session } = result;
  const forgetsHeld = session === null && notes.some(({ state }) => state === 'held');
  return [
    verdict(result),
    notes.length > 0 && labelled(describeNotesByState(notes)),
    forgetsHeld && 'Pass --session NAME to keep held notes for the next run.',
    omitted.length > 0 && describeOmissions(omitted),
    usage.durationMs > 0 && describeCall(usage),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export const renderConversation = (conversation: ReviewedConversation): string =>
  [
    `${conversation.id} in ${conversation.cwd} · ${formatSpend(conversation.spend)}`,
    describeLastReview(conversation),
    describeNotesByState(conversation.notes),
  ]
    .filter(Boolean)
    .join('\n');
