// Gets the user's attention. Herdr's notifications are off by default, hence the bell and the marks.
import { oneLine } from '@advisor-kit/core';
import { redact } from '@advisor-kit/runtime/redaction';
import { digest } from '@advisor-kit/runtime/store';
import { ignoreHerdrError } from '../client/client.js';
import { type Supervision, save } from './supervision.js';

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

/** Labels the worker's pane, and puts the supervisor's among the agents that need the user. */
export async function markPanes(
  supervision: Supervision,
  state: string | undefined,
): Promise<void> {
  const tell = (method: string, params: object) =>
    supervision.herdr.client.call(method, { source, ...params }).catch(ignoreHerdrError);
  const waits = state === 'held' || state === 'paused';
  await tell('pane.report_metadata', {
    pane_id: supervision.worker.identity.pane,
    tokens: { advisor: state ?? null },
    ...(waits ? { title: `advisor: ${state}` } : { clear_title: true }),
  });
  const own = { pane_id: await ownPane(supervision), agent: ownAgent };
  if (!own.pane_id) return;
  if (state === 'held') await tell('pane.report_agent', { ...own, state: 'blocked' });
  else await tell('pane.release_agent', own);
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
