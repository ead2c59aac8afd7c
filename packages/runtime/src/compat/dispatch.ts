import type { HoldCause } from '@advisor-kit/core/lead';
import type { Conversation, Turn } from '@advisor-kit/core/turn';
import * as inner from '../conversation/index.js';
import type { Kit } from '../platform/kit.js';

/** @deprecated The kit's own drivers hold a lead. A program can pause it with `pauseLead`. */
export const holdForDriver = (
  kit: Kit,
  conversation: Conversation,
  why: { cause: string; reason: string },
): Promise<void> =>
  inner.holdForDriver(kit, conversation, { ...why, cause: why.cause as HoldCause });

/** @deprecated Use `resumeLead`. */
export const releaseDriverHold = (
  kit: Kit,
  conversation: Conversation,
  cause?: string,
): Promise<void> => inner.releaseDriverHold(kit, conversation, cause as HoldCause);

/** @deprecated Call `recordTurn`, then `advance`. */
export async function endTurn(
  kit: Kit,
  conversation: Conversation,
  turn: Turn,
  driving: inner.Driving,
): Promise<inner.Next> {
  await inner.recordTurn(kit, conversation, turn, driving);
  return advance(kit, conversation, driving);
}

/** In 0.1.0 the Herdr driver alone left notes to the hooks, without being asked to. */
export const advance = (
  kit: Kit,
  conversation: Conversation,
  driving: inner.Driving,
): Promise<inner.Next> =>
  inner.advance(kit, conversation, { leadOnly: driving.driver === 'herdr', ...driving });
