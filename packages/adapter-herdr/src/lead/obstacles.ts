// What keeps the lead from the worker. An obstacle that lasts becomes a hold, and takes it along
// when it goes.
import { supervisorRules } from '@advisor-kit/core/rules/supervisor';
import { holdForDriver, releaseDriverHold } from '@advisor-kit/runtime/session/events';
import { ignoreHerdrError } from '../client.js';
import type { Activity } from './follow.js';
import type { Reading } from './reading.js';
import { conversationOf, lasted, type Supervision } from './supervision.js';

const { patienceSeconds } = supervisorRules;
type Obstacle = keyof typeof patienceSeconds;

const isObstacle = (cause: string | undefined): cause is Obstacle =>
  cause !== undefined && Object.hasOwn(patienceSeconds, cause);

const sentences: Record<Activity | Obstacle, string> = {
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

const remedies: Record<Obstacle, (pane: string) => string> = {
  draft: (pane) => `Send it or erase it in pane ${pane}.`,
  dialog: (pane) => `Answer it in pane ${pane}.`,
  blocked: (pane) => `Look at pane ${pane}. If nothing is asked there, send the worker a message.`,
  unrecognised: (pane) => `Bring pane ${pane} back to its prompt.`,
  scrolled: (pane) => `Scroll pane ${pane} to the bottom, or send the worker a message.`,
  status: (pane) => `Look at pane ${pane}, and send the worker a message if it is idle.`,
  gone: () =>
    'Reopen its conversation in any pane, in the same folder, or run `advisor lead stop`.',
};

/** A draft is in the way only of a message that waits. */
export const withDraft = ({ lead }: Supervision, activity: Activity, reading?: Reading) =>
  activity === 'ready' && reading?.screen.draft && lead.pending ? 'draft' : activity;

export const describeActivity = (activity: Activity | Obstacle): string => sentences[activity];

async function reasonFor({ herdr, worker }: Supervision, obstacle: Obstacle): Promise<string> {
  const { pane } = worker.identity;
  // Prose can trip Herdr's rules for dialogs, so the user is told which one matched.
  const rule =
    obstacle === 'blocked' && (await herdr.client.matchedRule(pane).catch(ignoreHerdrError));
  return [sentences[obstacle], rule && `Its rule "${rule}" matched.`, remedies[obstacle](pane)]
    .filter(Boolean)
    .join(' ');
}

export async function mindObstacle(
  supervision: Supervision,
  activity: Activity | Obstacle,
): Promise<void> {
  const { kit, lead } = supervision;
  const held = lead.hold?.byDriver ? lead.hold.cause : undefined;
  const waited = lasted(supervision, 'obstacle', activity);
  if (isObstacle(held) && held !== activity && activity !== 'settling') {
    await releaseDriverHold(kit, conversationOf(supervision), held);
  }
  if (!isObstacle(activity) || lead.state !== 'leading') return;
  if (waited < patienceSeconds[activity] * 1000) return;
  const reason = await reasonFor(supervision, activity);
  await holdForDriver(kit, conversationOf(supervision), { cause: activity, reason });
}
