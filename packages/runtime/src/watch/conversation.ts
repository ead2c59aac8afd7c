// The watch in a conversation: whether it applies, a look at a signal, and a worker that waits.

import { describeError, keepEnds, oneLine } from '@advisor-kit/core';
import { reviewsAreSuspended } from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import { watchRules } from '@advisor-kit/core/rules/watch';
import type { Conversation, ToolCall, Turn } from '@advisor-kit/core/turn';
import { pairingRequestOf, runCapsOf } from '../lead/ask.js';
import { workFolder } from '../lead/evidence.js';
import { notify } from '../lead/notify.js';
import { goalSections, taskText } from '../lead/prompt.js';
import { isLeading, waitsFor } from '../lead/step.js';
import { readReviewState, reviewRunId, reviewScope, reviewSwitches } from '../review/state.js';
import { type DriverOptions, isLedElsewhere } from '../session/events.js';
import { readConversation } from '../session/store.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { addNotices } from '../system/notices.js';
import { abortWhen, tick } from '../system/poll.js';
import { sameFolderAt } from '../system/project.js';
import { redact } from '../system/redaction.js';
import { loadSettings } from '../system/settings.js';
import type { WatchContext, WatchTrigger } from './advise.js';
import { adviceTimeoutMs, openTurnLog, runWorkerKey, type TurnLog } from './turn-log.js';

const { say } = watchRules;
const questionLength = 4000;

export const turnLogOf = (kit: Kit, { session }: Conversation): TurnLog =>
  openTurnLog(kit.home, runWorkerKey(kit.env) ?? session);

const reviewOf = async (kit: Kit, scope = reviewScope(kit.cwd)) =>
  reviewsAreSuspended(kit.env) ? undefined : reviewSwitches.read(kit, scope);

/** Undefined where nothing watches: a lead that is paused or waits spends nothing. */
async function watcherOf(kit: Kit, conversation: Conversation, scope?: string) {
  const lead = (await readConversation(kit, conversation))?.lead;
  if (lead && (isLeading(lead) || waitsFor(lead, 'dialog'))) {
    const settings = await loadSettings({ ...kit, cwd: lead.cwd });
    const tasks = lead.tasks.filter(({ status }) => status.kind === 'active').map(taskText);
    const account = {
      ...pairingRequestOf(lead, conversation.host),
      run: lead.id,
      runCaps: runCapsOf(lead, settings),
    };
    const about = [...goalSections(lead), ...tasks];
    const watcher: WatchContext = { account, base: lead.taskBase, checks: lead.checks, about };
    return { settings, watcher, cwd: sameFolderAt(lead.cwd, kit.cwd) ?? workFolder(lead) };
  }
  const review = await reviewOf(kit, scope);
  if (!review) return undefined;
  const { worker } = kit;
  const { defaultEffort } = reviewRules;
  const account = { choice: review.choice, worker, defaultEffort, run: reviewRunId(conversation) };
  const base = (await readReviewState(kit, conversation))?.baseline?.files;
  const watcher: WatchContext = { account, base, about: [] };
  return { settings: await loadSettings(kit), watcher, cwd: kit.cwd };
}

/**
 * Slow: a driver runs it beside the worker, never in the way of a tool call. It ends with the turn,
 * and its failure is told to the user.
 */
export async function adviseOnTrigger(
  kit: Kit,
  conversation: Conversation,
  trigger: WatchTrigger,
  scope?: string,
): Promise<void> {
  const log = turnLogOf(kit, conversation);
  let run = conversation.session;
  async function advise(signal: AbortSignal): Promise<void> {
    const found = log.isRunning() && (await watcherOf(kit, conversation, scope));
    if (!found) return;
    run = found.watcher.account.run;
    const { adviseOnSignals } = await import('./advise.js');
    const { cwd, settings, watcher } = found;
    const seen = { cwd: kit.cwd, ...trigger };
    await adviseOnSignals({ ...kit, cwd, signal }, settings, log, watcher, seen).catch(
      (error: unknown) => {
        if (!signal.aborted) throw error;
      },
    );
  }
  try {
    const lockOptions = { waitMs: 2 * adviceTimeoutMs, signal: kit.signal };
    const untilTurnEnds = () =>
      abortWhen(kit, async () => !log.isRunning(), advise).finally(() =>
        log.clear('process', `${process.pid}`),
      );
    await withLock(kit, `watch/${conversation.session}`, untilTurnEnds, lockOptions);
  } catch (error) {
    const text = `The watch could not look at the turn. ${describeError(error)}`;
    await record(kit, { mode: 'watch', run, event: 'failed', text });
    await addNotices(kit, conversation, [text]);
  }
}

/** For a driver that can keep a turn going: waits for advice under way, and takes its notes. */
export async function awaitWatchNotes(
  kit: Kit,
  conversation: Conversation,
): Promise<string | undefined> {
  const log = turnLogOf(kit, conversation);
  while (log.processes().length > 0 && !kit.signal.aborted) await tick(kit.signal);
  const notes = kit.signal.aborted ? undefined : log.takeNotes();
  // It stays one turn, so it gets no more calls.
  if (notes) log.set('reopened');
  return notes;
}

/** The turn with the question that the worker was made to ask in words, whatever it then wrote. */
export async function endWatch(
  kit: Kit,
  conversation: Conversation,
  turn: Turn,
  options: DriverOptions,
): Promise<Turn> {
  const log = turnLogOf(kit, conversation);
  if (log.take('reopened') !== undefined) return turn;
  const stored = await readConversation(kit, conversation);
  const lead = stored?.lead;
  const led = lead && !isLedElsewhere(stored, options) ? openTurnLog(kit.home, lead.id) : undefined;
  const question = led?.take('question');
  const late = log.takeNotes() ?? led?.takeNotes();
  for (const it of [log, led]) it?.endTurn();
  if (late) {
    const text = `The turn ended before the worker got this note: ${oneLine(late, 2000)}`;
    const run = lead?.id ?? reviewRunId(conversation);
    await record(kit, { mode: 'watch', run, event: 'too_late', text });
    await addNotices(kit, conversation, [text]);
  }
  return question ? { ...turn, reply: `${turn.reply}\n\n${say.asked}\n${question}` } : turn;
}

/** Nobody answers a question dialog under a lead or in a run. Returns what the worker is told instead. */
export async function refuseQuestionDialog(
  kit: Kit,
  conversation: Conversation,
  call: ToolCall,
): Promise<string | undefined> {
  const lead = (await readConversation(kit, conversation))?.lead;
  const key = lead && isLeading(lead) ? lead.id : runWorkerKey(kit.env);
  if (!key) return undefined;
  const question = keepEnds(await redact(kit, call.input), questionLength);
  openTurnLog(kit.home, key).set('question', '', question);
  return say.askInReply;
}

/** A lead waits at a dialog, and that tells the user. Under review alone, this does. */
export async function reportDialog(
  kit: Kit,
  conversation: Conversation,
  text: string,
  scope?: string,
): Promise<void> {
  if (!(await reviewOf(kit, scope))) return;
  const run = reviewRunId(conversation);
  turnLogOf(kit, conversation).set('waiting', '', `In ${kit.cwd}: ${await redact(kit, text)}`);
  await record(kit, { mode: 'watch', run, event: 'waiting', text });
  await notify(kit, { id: run, cwd: kit.cwd, tasks: [] }, [{ event: 'waiting', text }]);
}
