import type { Turn } from '@advisor-kit/core/turn';
import type { LastTurn } from '@advisor-kit/runtime/transcripts';
import { wholeReply } from '../../pair/answer.js';
import type { Supervision } from '../supervision.js';
import { starterOf } from './judge.js';
import { opensWith, type Reading } from './reading.js';
import { resetTimeOnScreen } from './reset-time.js';

const endings = ['interrupted', 'usage_limit', 'error'] as const;

/** The screen shows no tool calls that can be relied on, so this turn has none. */
async function turnOnScreen({ herdr, record }: Supervision, reading: Reading): Promise<Turn> {
  const { cursor, identity } = record;
  const { screen, prompt = '' } = reading;
  const ending = endings.find((it) => it === screen.state) ?? 'finished';
  return {
    id: `screen/${cursor.count}/${reading.ending}`,
    startedBy: starterOf(cursor, reading),
    prompt,
    reply:
      ending === 'finished'
        ? await wholeReply(herdr, identity.kind, reading)
        : (screen.notice ?? ''),
    toolCalls: [],
    toolCallsUnknown: true,
    context: screen.context,
    ending,
  };
}

/** The turn that has just ended, from the transcript where there is one, and from the screen. */
export async function endedTurn(
  supervision: Supervision,
  reading: Reading,
  last?: LastTurn,
): Promise<Turn> {
  const { kit, record } = supervision;
  const { suggestion, background, notice } = reading.screen;
  const turn = last?.turn ?? (await turnOnScreen(supervision, reading));
  const { by, prompt: sent } = record.cursor.begun ?? {};
  const isOurs = by === 'kit' && (!turn.prompt || !sent || opensWith(turn.prompt, sent));
  const reset = turn.ending === 'usage_limit' && resetTimeOnScreen(notice ?? '', kit.now());
  return {
    ...turn,
    startedBy: isOurs ? 'kit' : turn.startedBy,
    resetsAt: turn.resetsAt ?? (reset ? reset.toISOString() : undefined),
    suggestion: suggestion ?? undefined,
    background: background ? [background] : undefined,
  };
}
