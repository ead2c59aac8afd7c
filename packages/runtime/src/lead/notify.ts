import { messageOf, oneLine, plural } from '@advisor-kit/core';
import type { LeadEvent } from '../system/events.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { redact } from '../system/redaction.js';
import { loadUserSettings } from '../system/settings.js';

interface Notified {
  id: string;
  cwd: string;
  tasks: readonly { status: { kind: string } }[];
}

const timeoutMs = 15_000;

const toldAlways = new Set([
  'task_parked',
  'state_restored',
  'stalled',
  'waiting',
  'waiter_killed',
  'overage',
]);
const halts = new Set(['hold', 'done', 'stopped']);

/** A hold on parked tasks repeats their questions, and each of those has had its own notice. */
function withoutQuestions(event: LeadEvent, { tasks }: Notified): LeadEvent {
  if (event.event !== 'hold' || event.data.cause !== 'parked') return event;
  const parked = tasks.filter(({ status }) => status.kind === 'parked');
  return { ...event, text: `Nothing else can move: ${plural(parked.length, 'task')} parked.` };
}

/** The text reaches the command through its environment and stdin, never through its line. */
async function runCommand(kit: Kit, command: string, lead: Notified, { event, text }: LeadEvent) {
  const { runProcess } = await import('../system/process.js');
  const message = oneLine(await redact(kit, text), 1000);
  const env = {
    ...kit.env,
    ADVISOR_EVENT: event,
    ADVISOR_MESSAGE: message,
    ADVISOR_LEAD: lead.id,
    ADVISOR_PROJECT: lead.cwd,
  };
  const input = JSON.stringify({ version: 1, event, message, lead: lead.id, project: lead.cwd });
  // An ending is still told while this process shuts down.
  const there = { cwd: kit.home, env, signal: new AbortController().signal };
  const run = await runProcess(there, command, [], { shell: true, input: `${input}\n`, timeoutMs });
  if (run.exitCode === 0) return;
  const how = run.ending === 'exited' ? `exit code ${run.exitCode}` : run.ending;
  throw new Error(`${how}. ${oneLine(run.stderr, 300)}`);
}

/** Runs the user's notify command for holds, parked tasks and endings. A failure stops nothing. */
export async function notify(
  kit: Kit,
  lead: Notified,
  events: readonly LeadEvent[],
): Promise<void> {
  const told = events.filter(({ event }) => toldAlways.has(event));
  const halt = events.findLast(({ event }) => halts.has(event));
  if (halt) told.push(withoutQuestions(halt, lead));
  if (told.length === 0) return;
  try {
    const { notify: command } = await loadUserSettings(kit);
    if (command) for (const event of told) await runCommand(kit, command, lead, event);
  } catch (error) {
    const text = `The notify command failed: ${messageOf(error)}`;
    kit.warn(text);
    await record(kit, { mode: 'lead', run: lead.id, event: 'notify_failed', text });
  }
}

/** For a lead that cannot move and cannot even be held. It needs no room on the disk. */
export async function notifyOfStall(
  kit: Kit,
  lead: Notified,
  text: string,
  event: 'stalled' | 'waiter_killed' = 'stalled',
): Promise<void> {
  await record({ ...kit, cwd: lead.cwd }, { mode: 'lead', run: lead.id, event, text });
  await notify(kit, lead, [{ event, text }]);
}
