// Gets the user's attention. Herdr's notifications are off by default, hence the bell and the marks.
import { oneLine } from '@advisor-kit/core';
import { supervisorRules } from '@advisor-kit/core/rules/supervisor';
import { notifyOfStall } from '@advisor-kit/runtime/lead/notify';
import type { LeadView } from '@advisor-kit/runtime/lead/view';
import { digest } from '@advisor-kit/runtime/system/files';
import { redact } from '@advisor-kit/runtime/system/redaction';
import { ignoreHerdrError } from '../client.js';
import { lasted, type Supervision, save } from './supervision.js';

const source = 'advisor-kit';
const ownAgent = 'advisor';
const titles: Record<string, string> = { held: 'The lead holds', done: 'The lead is done' };

/** The supervisor's own pane. An inherited id may be an agent's, whose state is not ours to set. */
async function ownPane({ kit, herdr, worker }: Supervision): Promise<string | undefined> {
  const id = kit.env.HERDR_SOCKET_PATH === herdr.socket ? kit.env.HERDR_PANE_ID : undefined;
  const pane = id ? await herdr.client.pane(id).catch(ignoreHerdrError) : undefined;
  const isFree = pane?.pane_id !== worker.identity.pane && (pane?.agent ?? ownAgent) === ownAgent;
  return isFree ? pane?.pane_id : undefined;
}

const tell = ({ herdr }: Supervision, method: string, params: object) =>
  herdr.client.call(method, { source, ...params }).catch(ignoreHerdrError);

/** A label expires unless it is renewed, so that of a killed supervisor does not stay. */
const label = (supervision: Supervision, pane_id: string, state: string | null, title?: string) =>
  tell(supervision, 'pane.report_metadata', {
    pane_id,
    tokens: { advisor: state },
    ...(title ? { title: `advisor: ${title}` } : { clear_title: true }),
    ttl_ms: supervisorRules.marks.lastSeconds * 1000,
  });

export const unmarkPane = (supervision: Supervision, pane: string, title?: string) =>
  label(supervision, pane, null, title);

async function markOwnPane(supervision: Supervision, needsUser: boolean): Promise<void> {
  const own = { pane_id: await ownPane(supervision), agent: ownAgent };
  if (!own.pane_id) return;
  if (needsUser) await tell(supervision, 'pane.report_agent', { ...own, state: 'blocked' });
  else await tell(supervision, 'pane.release_agent', own);
}

/** Labels the worker's pane, and puts the supervisor's among the agents that need the user. */
export async function markPanes(supervision: Supervision): Promise<void> {
  const { kit, lead, worker, timers } = supervision;
  const { pane, terminal } = worker.identity;
  const mark = `${lead.state} ${pane} ${terminal}`;
  const isNew = timers.get('marks')?.value !== mark;
  const isDue = lasted(supervision, 'marks', mark) >= supervisorRules.marks.renewSeconds * 1000;
  if (!(isNew || isDue) || kit.signal.aborted) return;
  timers.set('marks', { value: mark, since: supervision.herdr.clock.now() });
  const waits = lead.state === 'held' || lead.state === 'paused';
  await label(supervision, pane, lead.state, waits ? lead.state : undefined);
  if (isNew) await markOwnPane(supervision, lead.state === 'held');
}

export async function clearMarks(supervision: Supervision, title?: string): Promise<void> {
  await unmarkPane(supervision, supervision.worker.identity.pane, title);
  await markOwnPane(supervision, false);
}

export const leftUnattended = ({ id }: LeadView): string =>
  `The supervisor has ended, and the lead waits. To restart it: advisor lead resume ${id}`;

/** Herdr kills what runs in a closed pane within half a second, so all of this starts at once. */
export async function tellOfDeparture(supervision: Supervision): Promise<void> {
  const { kit, herdr, lead } = supervision;
  const notice = { title: 'The lead has no supervisor', body: leftUnattended(lead) };
  await Promise.allSettled([
    clearMarks(supervision, 'no supervisor'),
    herdr.client.call('notification.show', { ...notice, sound: 'request' }),
    notifyOfStall(kit, lead, notice.body),
  ]);
}

/** Once for each hold, across restarts too, and once at the end. */
export async function alert(supervision: Supervision): Promise<void> {
  const { kit, herdr, lead, record, display } = supervision;
  const title = titles[lead.state];
  const told = title && digest(`${lead.decisions.at(-1)?.at} ${lead.reason}`).slice(0, 16);
  if (title && told !== record.told) {
    display.bell();
    const body = oneLine(await redact(kit, lead.reason), 240);
    const sound = lead.state === 'held' ? 'request' : 'done';
    await herdr.client.call('notification.show', { title, body, sound }).catch(ignoreHerdrError);
  }
  await save(supervision, { told });
}
