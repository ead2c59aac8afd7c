// Turns what the worker's screen shows into the session's events. Each step is safe to repeat, and
// comes before the cursor moves past it, so a supervisor may die between any two lines.
import { existsSync } from 'node:fs';
import { plural } from '@advisor-kit/core';
import { agentInPane } from '@advisor-kit/core/agents';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import type { Turn } from '@advisor-kit/core/turn';
import { resetTimeIn } from '@advisor-kit/runtime/advisor/failures';
import { launcherPath } from '@advisor-kit/runtime/agents/launchers';
import type { LastTurn } from '@advisor-kit/runtime/agents/transcripts';
import { pauseLead, updateDriver } from '@advisor-kit/runtime/lead/lifecycle';
import { holdForDriver } from '@advisor-kit/runtime/session/events';
import { handle, type WorkerEvent } from '@advisor-kit/runtime/session/handle';
import {
  type Chat,
  changeSince,
  cursorAfter,
  isUnchanged,
  openingOf,
  opensWith,
  starterOf,
} from '../chat.js';
import { matches, screenProfile } from '../input-box.js';
import { wholeReply } from '../panes.js';
import { cutShortStates } from '../screen.js';
import type { Activity } from './alerts.js';
import { driverOptions, type Supervisor } from './state.js';

/** A turn has ended once the conversation has stood still for this long. */
const settleMs = 800;
/** The same, for a host that may still put a suggestion in its box. */
const suggestionMs = 1400;
/** A prompt that has had no reply and no spinner for this long is taken for lost. */
const silenceMs = 30_000;
const resumingWorkMs = 30 * 60_000;
/** A host writes its transcript soon after it shows a prompt. */
const transcriptDelayMs = 5000;

/** A screen shows a turn only once it is under way. */
const turnStarted = { type: 'turn_started', isLate: true } as const;
const anotherConversation = 'The worker has left the conversation that was led.';

const report = ({ kit, conversation }: Supervisor, event: WorkerEvent) =>
  handle(kit, conversation, event, driverOptions);

const resets = /resets (?:([a-z]{3}) (\d{1,2}),? (?:at )?)?(\d{1,2})(?::(\d\d))? ?([ap]m)/i;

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
  // A time with no date belongs to a limit of five hours.
  const furthestHours = month ? 31 * 24 : 5;
  return time.getTime() - now.getTime() <= furthestHours * 3_600_000 ? time : undefined;
}

/** The screen shows no tool calls that can be relied on, so this turn has none. */
async function turnOnScreen({ herdr, record: { cursor } }: Supervisor, chat: Chat): Promise<Turn> {
  const { screen, prompt = '' } = chat;
  const ending = cutShortStates.find((it) => it === screen.state) ?? 'finished';
  return {
    id: `screen/${cursor.count}/${chat.ending}`,
    startedBy: starterOf(cursor, chat),
    prompt,
    reply: ending === 'finished' ? await wholeReply(herdr, chat) : (screen.notice ?? ''),
    toolCalls: [],
    toolCallsUnknown: true,
    context: screen.context,
    ending,
  };
}

/** The turn that has just ended: the transcript's where there is one, and else the screen's. */
async function endedTurn(supervisor: Supervisor, chat: Chat, written?: Turn): Promise<Turn> {
  const { kit, record } = supervisor;
  const { suggestion, background, notice } = chat.screen;
  const turn = written ?? (await turnOnScreen(supervisor, chat));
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

/** The transcript's last turn, if it is on screen. Its session's hooks then leave the lead to us. */
async function lastTurnOf(supervisor: Supervisor, chat: Chat, { search }: { search: boolean }) {
  const { kit, lead, record, transcripts } = supervisor;
  const known = await transcripts.match(chat, record.session, { trusted: true });
  const match = known ?? (search ? await transcripts.search(chat, record) : undefined);
  if (match && match.session !== record.session) {
    const { session, last } = match;
    if (record.session) await pauseLead(kit, lead.conversation, anotherConversation);
    await updateDriver(kit, lead.conversation, { aliases: [session], worker: last.worker });
    await supervisor.save({ session });
  }
  return match?.last;
}

async function onWorking(supervisor: Supervisor, chat: Chat): Promise<void> {
  const { cursor, session } = supervisor.record;
  const { prompt } = chat;
  const by = starterOf(cursor, chat);
  // The spinner can show a moment before the prompt does.
  if (!cursor.begun || (cursor.begun.by === 'host' && by === 'user' && prompt !== undefined)) {
    await supervisor.save({ cursor: { ...cursor, begun: { by, prompt: openingOf(prompt) } } });
    await report(supervisor, { ...turnStarted, prompt });
  }
  const isNew = supervisor.lasted('turn', String(cursor.count)) <= transcriptDelayMs;
  if (!session && isNew) await lastTurnOf(supervisor, chat, { search: true });
}

async function onEnded(supervisor: Supervisor, chat: Chat, last?: LastTurn): Promise<void> {
  const { cursor } = supervisor.record;
  const written = last?.ended && last.turn.id !== cursor.handled?.turn ? last : undefined;
  const turn = await endedTurn(supervisor, chat, written?.turn);
  const { host = chat.kind, family, driver } = agentInPane(chat.kind) ?? {};
  const launcher = launcherPath(supervisor.kit, host, driver === 'stdio' ? 'advisor' : 'hook');
  // Starting a lead answers an Esc or an error that came before it.
  if (cursor.handled || cursor.begun || !['interrupted', 'error'].includes(turn.ending)) {
    await report(supervisor, {
      type: 'turn_ended',
      turn,
      worker: { family, ...written?.worker },
      // The host's hooks submit turns too. From the transcript both give a turn the same id, so it
      // counts once. A turn known only from the screen has another id, and is left to the hooks.
      reviewedElsewhere: !written && existsSync(launcher),
      promptIsStale: turn.startedBy === 'host',
    });
  }
  await supervisor.save({ cursor: { ...cursorAfter(cursor, chat, written?.turn.id), lost: 0 } });
}

/** With no turn to report, the lead has nothing outstanding, so the work in hand is sent again. */
async function onUnanswered(supervisor: Supervisor, chat: Chat): Promise<void> {
  const { cursor } = supervisor.record;
  const lost = cursor.lost + (cursor.begun ? 1 : 0);
  const givesUp = lost > herdrRules.lead.resends;
  if (cursor.handled) await report(supervisor, turnStarted);
  if (givesUp) {
    const reason = `The worker went idle with no reply to ${plural(lost, 'prompt')} in a row. Look at pane ${chat.agent.pane_id}, then run \`advisor lead resume\`.`;
    await holdForDriver(supervisor.kit, supervisor.conversation, { cause: 'no_reply', reason });
  }
  await supervisor.save({ cursor: { ...cursorAfter(cursor, chat), lost: givesUp ? 0 : lost } });
}

async function atRest(supervisor: Supervisor, chat: Chat, stillMs: number): Promise<Activity> {
  const { cursor } = supervisor.record;
  const { screen } = chat;
  const maySuggest = screen.ready && !screen.suggestion && screenProfile(chat.kind)?.suggests;
  const isSettling = stillMs < (maySuggest ? suggestionMs : settleMs);
  const unchanged = isUnchanged(cursor, chat);
  const isNew = cursor.begun !== undefined || !unchanged;
  if (isNew && isSettling) return 'settling';
  const last = await lastTurnOf(supervisor, chat, { search: isNew });
  let change = changeSince(cursor, chat, last);
  if (change === 'none') return 'ready';
  if (change === 'scrolled') return change;
  if (isSettling) return 'settling';

  const isFreshPane = !cursor.handled && !cursor.begun && chat.ending === '';
  // A host that has just been restarted is empty until it has loaded its conversation.
  const isRestarted = chat.agent.terminal_id !== cursor.handled?.terminal;
  const mayYetShow = change === 'cleared' ? isRestarted : change === 'unanswered' && !isFreshPane;
  if (mayYetShow && stillMs < silenceMs) return 'silent';
  // The screen has a reply that the transcript never closed: a kill, or a format that we misread.
  if (change === 'unanswered' && chat.answered) change = unchanged ? 'taken_back' : 'ended';
  const resumes = matches(herdrRules.patterns.resumingWork, screen.background);
  if (screen.state === 'idle' && resumes && stillMs < resumingWorkMs) return 'background';

  if (change === 'ended') await onEnded(supervisor, chat, last);
  else if (change === 'unanswered') await onUnanswered(supervisor, chat);
  else {
    const { kit, conversation } = supervisor;
    if (change === 'cleared') await pauseLead(kit, conversation, anotherConversation);
    await report(supervisor, turnStarted);
    await report(supervisor, { type: 'interrupted' });
    await supervisor.save({ cursor: cursorAfter(cursor, chat) });
  }
  return 'ready';
}

function whyBusy({ agent, screen, scrolled }: Chat): Activity | undefined {
  if (screen.state === 'working' || screen.state === 'dialog') return screen.state;
  if (agent.agent_status === 'blocked') return 'blocked';
  if (screen.state === 'unrecognised' || agent.launch_pending) return 'unrecognised';
  if (scrolled) return 'scrolled';
  // Codex hides its spinner while it streams a reply. A background shell can pin this status.
  return agent.agent_status === 'working' && !screen.background ? 'status' : undefined;
}

export async function follow(supervisor: Supervisor, chat: Chat | undefined): Promise<Activity> {
  if (!chat) {
    supervisor.timers.delete('screen');
    return 'gone';
  }
  const busy = whyBusy(chat);
  const shown = `${busy} ${chat.screen.state} ${chat.ending} ${chat.screen.history.length}`;
  const stillMs = supervisor.lasted('screen', shown, chat.at);
  if (busy === 'working') await onWorking(supervisor, chat);
  // Output that keeps coming is work, whatever else the screen shows.
  if (busy === 'status' && stillMs < silenceMs) return 'working';
  return busy ?? atRest(supervisor, chat, stillMs);
}
