import { plural } from '@advisor-kit/core';
import { supervisorRules as rules, supervisorRules } from '@advisor-kit/core/rules/supervisor';
import type { Turn } from '@advisor-kit/core/turn';
import { resetTimeIn } from '@advisor-kit/runtime/advisor/failures';
import type { LastTurn } from '@advisor-kit/runtime/agents/transcripts';
import { pauseLead, updateDriver } from '@advisor-kit/runtime/lead/lifecycle';
import { holdForDriver } from '@advisor-kit/runtime/session/events';
import { handle, type WorkerEvent } from '@advisor-kit/runtime/session/handle';
import { wholeReply } from '../ask.js';
import { screenProfile } from '../input-box.js';
import {
  type Finding,
  isUnchanged,
  judge,
  openingOf,
  opensWith,
  past,
  type Reading,
  starterOf,
} from './reading.js';
import { endingOf } from './reviews.js';
import { byHerdr, conversationOf, lasted, type Supervision, save } from './supervision.js';

const resets = /resets (?:([a-z]{3}) (\d{1,2}),? (?:at )?)?(\d{1,2})(?::(\d\d))? ?([ap]m)/i;
const hour = 3_600_000;

/**
 * When the usage limit on screen resets. Hosts print this machine's local time. Undefined when they
 * name none, or one that must have passed, so that the lead tries again soon.
 */
export function resetTimeOnScreen(notice: string, now: Date): Date | undefined {
  const [, month, day, hours, minutes = '00', half] = resets.exec(notice) ?? [];
  if (!hours) return resetTimeIn(notice, now);
  const date = month ? `${month} ${day} ${now.getFullYear()}` : now.toDateString();
  const time = new Date(`${date} ${hours}:${minutes} ${half}`);
  if (time <= now && month) time.setFullYear(time.getFullYear() + 1);
  else if (time <= now) time.setDate(time.getDate() + 1);
  const furthest = (month ? 31 * 24 : supervisorRules.undatedResetHours) * hour;
  return time.getTime() - now.getTime() <= furthest ? time : undefined;
}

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

// Tells the dispatcher what the worker does. Each step is safe to repeat, and comes before the
// cursor moves past it, so a supervisor may die between any two lines.

/** A screen shows a turn only once it is under way. */
const turnStarted = { type: 'turn_started', isLate: true } as const;

export type Activity =
  /** At a prompt, with nothing new to report. Only then may anything be sent. */
  | 'ready'
  | 'working'
  | 'settling'
  | 'silent'
  | 'background'
  | 'dialog'
  | 'blocked'
  | 'unrecognised'
  | 'scrolled'
  /** Herdr says that it works, and the screen does not. */
  | 'status'
  | 'gone';

const resumingWork = new RegExp(rules.resumingWork);
const anotherConversation = 'The worker has left the conversation that was led.';
/** A host writes its transcript soon after it shows a prompt. */
const searchAfterPromptMs = 5000;

const report = (supervision: Supervision, event: WorkerEvent) =>
  handle(supervision.kit, conversationOf(supervision), event, byHerdr);

/** The transcript's last turn, if it is the one on screen. Binding its session stands hooks down. */
async function lastTurnOf(supervision: Supervision, reading: Reading, search: boolean) {
  const { kit, lead, record, transcripts } = supervision;
  const bound = await transcripts.bound(reading, record);
  const match = bound ?? (search ? await transcripts.search(reading, record) : undefined);
  if (match && match.session !== record.session) {
    if (record.session) await pauseLead(kit, lead.conversation, anotherConversation);
    const news = { aliases: [match.session], worker: match.last.worker };
    await updateDriver(kit, lead.conversation, news);
    await save(supervision, { session: match.session });
  }
  return match?.last;
}

async function onWorking(supervision: Supervision, reading: Reading): Promise<void> {
  const { record } = supervision;
  const { cursor } = record;
  const { prompt } = reading;
  const by = starterOf(cursor, reading);
  // The spinner can show a moment before the prompt does.
  if (!cursor.begun || (cursor.begun.by === 'host' && by === 'user' && prompt !== undefined)) {
    const begun = { by, prompt: prompt === undefined ? undefined : openingOf(prompt) };
    await save(supervision, { cursor: { ...cursor, begun } });
    await report(supervision, { ...turnStarted, prompt });
  }
  const isNew = lasted(supervision, 'turn', String(cursor.count)) <= searchAfterPromptMs;
  if (!record.session && isNew) await lastTurnOf(supervision, reading, true);
}

async function onEnded(supervision: Supervision, reading: Reading, last?: LastTurn): Promise<void> {
  const { record } = supervision;
  const { handled, begun } = record.cursor;
  const written = last?.ended && last.turn.id !== handled?.turn ? last : undefined;
  const turn = await endedTurn(supervision, reading, written);
  // Starting a lead answers an Esc or an error that came before it.
  const isSpent = !handled && !begun && ['interrupted', 'error'].includes(turn.ending);
  if (!isSpent) await report(supervision, endingOf(supervision, turn, written));
  await save(supervision, {
    cursor: { ...past(record.cursor, reading, written?.turn.id), lost: 0 },
  });
}

/** With no turn to give, the lead has nothing outstanding, so the work in hand is sent again. */
async function onUnanswered(supervision: Supervision, reading: Reading): Promise<void> {
  const { kit, record } = supervision;
  const conversation = conversationOf(supervision);
  const lost = record.cursor.lost + (record.cursor.begun ? 1 : 0);
  const givesUp = lost > rules.resends;
  if (record.cursor.handled) await report(supervision, turnStarted);
  if (givesUp) {
    const reason = `The worker went idle with no reply to ${plural(lost, 'prompt')} in a row. Look at pane ${reading.agent.pane_id}, then run \`advisor lead resume\`.`;
    await holdForDriver(kit, conversation, { cause: 'no_reply', reason });
  }
  await save(supervision, {
    cursor: { ...past(record.cursor, reading), lost: givesUp ? 0 : lost },
  });
}

async function onUserBreak(
  supervision: Supervision,
  reading: Reading,
  finding: Finding,
): Promise<void> {
  const { kit, record } = supervision;
  const conversation = conversationOf(supervision);
  if (finding === 'cleared') await pauseLead(kit, conversation, anotherConversation);
  await report(supervision, turnStarted);
  await report(supervision, { type: 'interrupted' });
  await save(supervision, { cursor: past(record.cursor, reading) });
}

function hindrance({ agent, screen, scrolled }: Reading): Activity | undefined {
  if (screen.state === 'dialog') return 'dialog';
  if (agent.agent_status === 'blocked') return 'blocked';
  if (screen.state === 'unrecognised' || agent.launch_pending) return 'unrecognised';
  if (scrolled) return 'scrolled';
  // Codex hides its spinner while it streams a reply. A background shell can pin this status.
  return agent.agent_status === 'working' && !screen.background ? 'status' : undefined;
}

function settleMs({ agent, screen }: Reading): number {
  const maySuggest = screen.ready && screenProfile(agent.agent ?? '')?.suggests;
  return maySuggest && !screen.suggestion ? rules.suggestionMilliseconds : rules.settleMilliseconds;
}

async function atRest(
  supervision: Supervision,
  reading: Reading,
  stillMs: number,
): Promise<Activity> {
  const { cursor } = supervision.record;
  const isNews = cursor.begun !== undefined || !isUnchanged(cursor, reading);
  if (isNews && stillMs < settleMs(reading)) return 'settling';
  const last = await lastTurnOf(supervision, reading, isNews);
  let finding = judge(cursor, reading, last);
  if (finding === 'known') return 'ready';
  if (finding === 'elsewhere') return 'scrolled';
  if (stillMs < settleMs(reading)) return 'settling';

  const isFreshPane = !cursor.handled && !cursor.begun && reading.ending === '';
  // A host that has just been restarted is empty until it has loaded its conversation.
  const isRestarted = reading.agent.terminal_id !== cursor.handled?.terminal;
  const needsPatience =
    finding === 'cleared' ? isRestarted : finding === 'unanswered' && !isFreshPane;
  if (needsPatience && stillMs < rules.silenceSeconds * 1000) return 'silent';
  // The screen has a reply that the transcript never closed: a kill, or a format that we misread.
  if (finding === 'unanswered' && reading.answered) {
    finding = isUnchanged(cursor, reading) ? 'taken_back' : 'ended';
  }
  const resumes =
    reading.screen.state === 'idle' && resumingWork.test(reading.screen.background ?? '');
  if (resumes && stillMs < rules.resumingWorkMinutes * 60_000) return 'background';

  if (finding === 'ended') await onEnded(supervision, reading, last);
  else if (finding === 'unanswered') await onUnanswered(supervision, reading);
  else await onUserBreak(supervision, reading, finding);
  return 'ready';
}

export async function follow(
  supervision: Supervision,
  reading: Reading | undefined,
): Promise<Activity> {
  const { state, history = [] } = reading?.screen ?? {};
  const busy = state === 'working' ? 'working' : reading ? hindrance(reading) : 'gone';
  const stillMs = lasted(
    supervision,
    'screen',
    `${busy} ${state} ${reading?.ending} ${history.length}`,
  );
  if (!reading) return 'gone';
  if (busy === 'working') await onWorking(supervision, reading);
  // Output that keeps coming is work, whatever else the screen shows.
  if (busy === 'status' && stillMs < rules.silenceSeconds * 1000) return 'working';
  return busy ?? atRest(supervision, reading, stillMs);
}
