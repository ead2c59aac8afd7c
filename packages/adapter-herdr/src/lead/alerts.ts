// Tells the user where the lead stands, and what is in its way. Herdr's notifications are off by
// default, hence the bell and the labels on panes.
import { oneLine } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { notifyOfStall } from '@advisor-kit/runtime/lead/notify';
import type { LeadView } from '@advisor-kit/runtime/lead/view';
import { stateName } from '@advisor-kit/runtime/lead/wording';
import { holdForDriver, releaseDriverHold } from '@advisor-kit/runtime/session/events';
import { digest } from '@advisor-kit/runtime/system/files';
import { redact } from '@advisor-kit/runtime/system/redaction';
import { ignoreHerdrError } from '../client.js';
import type { Herdr } from '../connect.js';
import type { Supervisor } from './state.js';

const source = 'advisor-kit';
/** A label expires unless it is renewed, so that of a killed supervisor does not stay. */
const label = { lifeMs: 180_000, renewMs: 45_000 };

export const labelPane = ({ client }: Herdr, pane: string, state: string | null, title?: string) =>
  client.tryCall('pane.report_metadata', {
    source,
    pane_id: pane,
    tokens: { advisor: state },
    ...(title ? { title: `advisor: ${title}` } : { clear_title: true }),
    ttl_ms: label.lifeMs,
  });

/** Puts the supervisor's pane among the agents that need the user, or takes it out. */
async function flagOwnPane({ kit, herdr, worker }: Supervisor, needsUser: boolean): Promise<void> {
  const id = kit.env.HERDR_SOCKET_PATH === herdr.socket ? kit.env.HERDR_PANE_ID : undefined;
  const pane = id && (await herdr.client.pane(id).catch(ignoreHerdrError));
  // An inherited id may be an agent's, whose state is not ours to set.
  const agent = 'advisor';
  if (!pane || pane.pane_id === worker.identity.pane || (pane.agent ?? agent) !== agent) return;
  const own = { source, pane_id: pane.pane_id, agent };
  if (needsUser) await herdr.client.tryCall('pane.report_agent', { ...own, state: 'blocked' });
  else await herdr.client.tryCall('pane.release_agent', own);
}

export async function updateLabels(supervisor: Supervisor): Promise<void> {
  const { kit, herdr, lead, worker, timers } = supervisor;
  const { pane, terminal } = worker.identity;
  const value = `${lead.state} ${pane} ${terminal}`;
  const isNew = timers.get('label')?.value !== value;
  if (kit.signal.aborted || (!isNew && supervisor.lasted('label', value) < label.renewMs)) return;
  timers.set('label', { value, since: herdr.clock.now() });
  const waits = lead.state === 'held' || lead.state === 'paused';
  await labelPane(herdr, pane, lead.state, waits ? stateName(lead.state) : undefined);
  if (isNew) await flagOwnPane(supervisor, lead.state === 'held');
}

export async function clearLabels(supervisor: Supervisor, title?: string): Promise<void> {
  await labelPane(supervisor.herdr, supervisor.worker.identity.pane, null, title);
  await flagOwnPane(supervisor, false);
}

export const unattendedNotice = ({ id }: LeadView): string =>
  `The supervisor has ended, and the lead waits. To restart it: advisor lead resume ${id}`;

/** Herdr kills what runs in a closed pane within half a second, so all of this starts at once. */
export function announceExit(supervisor: Supervisor): Promise<unknown> {
  const { kit, herdr, lead } = supervisor;
  const notice = { title: 'The lead has no supervisor', body: unattendedNotice(lead) };
  return Promise.allSettled([
    clearLabels(supervisor, 'no supervisor'),
    herdr.client.call('notification.show', { ...notice, sound: 'request' }),
    notifyOfStall(kit, lead, notice.body),
  ]);
}

const notifications: Partial<Record<LeadView['state'], object>> = {
  held: { title: 'The lead is waiting', sound: 'request' },
  done: { title: 'The lead is done', sound: 'done' },
};

/** Alerts the user once for each wait, across restarts too, and once at the end. */
export async function alert(supervisor: Supervisor): Promise<void> {
  const { kit, herdr, lead, record, display } = supervisor;
  const notification = notifications[lead.state];
  const told = notification && digest(`${lead.decisions.at(-1)?.at} ${lead.reason}`).slice(0, 16);
  if (notification && told !== record.told) {
    display.bell();
    const body = oneLine(await redact(kit, lead.reason), 240);
    await herdr.client.tryCall('notification.show', { ...notification, body });
  }
  await supervisor.save({ told });
}

/** What the supervisor can see the worker do. Only while it is `ready` may anything be sent. */
export const activities = {
  ready: 'The worker is at its prompt.',
  working: 'The worker is working.',
  settling: 'The worker is ending its turn.',
  silent: 'The worker shows no reply.',
  background: 'The worker waits for its background work.',
  draft: "A draft is in the worker's input box.",
  dialog: 'The worker has a dialog open.',
  blocked: 'Herdr reports the worker as blocked.',
  unrecognised: "The worker's input box is not on its screen.",
  scrolled: "The worker's pane does not show the end of the conversation.",
  status: 'Herdr reports the worker as working, but its screen stands still.',
  gone: 'The worker has left its pane, or Herdr has stopped.',
};
export type Activity = keyof typeof activities;

const isObstacle = (cause = ''): cause is keyof typeof herdrRules.lead.obstacles =>
  Object.hasOwn(herdrRules.lead.obstacles, cause);

/** An obstacle that lasts makes the lead wait for the user, until the obstacle is gone. */
export async function trackObstacle(supervisor: Supervisor, activity: Activity): Promise<void> {
  const { kit, herdr, lead, conversation } = supervisor;
  const earlier = lead.hold?.byDriver ? lead.hold.cause : undefined;
  const waited = supervisor.lasted('obstacle', activity);
  if (isObstacle(earlier) && earlier !== activity && activity !== 'settling') {
    await releaseDriverHold(kit, conversation, earlier);
  }
  if (!isObstacle(activity) || lead.state !== 'leading') return;
  const { seconds, remedy } = herdrRules.lead.obstacles[activity];
  if (waited < seconds * 1000) return;
  const { pane } = supervisor.worker.identity;
  const rule = activity === 'blocked' ? await herdr.client.explainBlocked(pane) : '';
  const reason = `${activities[activity]}${rule} ${remedy.replace('PANE', pane)}`;
  await holdForDriver(kit, conversation, { cause: activity, reason });
}
