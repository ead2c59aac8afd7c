// Review beside the lead. Its notes join the lead's next message, so it never sends one itself.
import { existsSync } from 'node:fs';
import { messageOf } from '@advisor-kit/core';
import { agentInPane } from '@advisor-kit/core/agents';
import type { Turn } from '@advisor-kit/core/turn';
import { launcherPath } from '@advisor-kit/runtime/agents/launchers';
import type { LastTurn } from '@advisor-kit/runtime/agents/transcripts';
import { pendingNotes, takeNotices } from '@advisor-kit/runtime/review/outbox';
import type { TurnEnded } from '@advisor-kit/runtime/session/handle';
import { conversationOf, type Supervision } from './supervision.js';

/**
 * The host's hooks or plugin submit turns too. From the transcript both give a turn the same id, so it counts
 * once. A turn known only from the screen has another id, and is left to the hooks if there are any.
 */
export function endingOf({ kit, record }: Supervision, turn: Turn, written?: LastTurn): TurnEnded {
  const { kind } = record.identity;
  const { host = kind, family, driver } = agentInPane(kind) ?? {};
  const launcher = launcherPath(kit, host, driver === 'stdio' ? 'advisor' : 'hook');
  return {
    type: 'turn_ended',
    turn,
    worker: { family, ...written?.worker },
    reviewedElsewhere: !written && existsSync(launcher),
    promptIsStale: turn.startedBy === 'host',
  };
}

/** Reviews what is queued, and shows the user what came of it. Never rejects. */
export async function drainReviews(supervision: Supervision): Promise<void> {
  const { kit } = supervision;
  const conversation = conversationOf(supervision);
  try {
    const { runReviews } = await import('@advisor-kit/runtime/review/queue');
    const onChange = async () => {
      for (const notice of await takeNotices(kit, conversation)) kit.warn(notice);
    };
    await runReviews(kit, conversation, { onChange });
    await onChange();
  } catch (error) {
    if (!kit.signal.aborted) kit.warn(`Not reviewed: ${messageOf(error)}`);
  }
}

/** The lead has ended, and with it the messages that notes could join. */
export async function showUnsentNotes(supervision: Supervision): Promise<void> {
  const notes = await pendingNotes(supervision.kit, conversationOf(supervision), {
    startsTurn: false,
  });
  if (notes)
    supervision.kit.warn('Review has notes that the worker has not had: `advisor review notes`.');
}
