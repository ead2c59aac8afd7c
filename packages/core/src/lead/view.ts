import type { Conversation } from '../turn/index.js';
import type { Spend } from '../usage.js';
import type { Lead, Message, Task } from './state.js';

export const shownOfLead = [
  'id',
  'state',
  'reason',
  'hold',
  'goal',
  'constraints',
  'allow',
  'checks',
  'taskFile',
  'cwd',
  'driver',
  'run',
  'advisor',
  'startedAt',
  'startCommit',
  'endedAt',
  'turns',
  'caps',
  'decisions',
  'testFlags',
] as const;

/** A snapshot for views. Its texts come from workers and models: pass them through `plainText`. */
export interface LeadView extends Pick<Lead, (typeof shownOfLead)[number]> {
  conversation: Conversation;
  /** `blocked`: open, but waiting for a parked task. */
  tasks: (Task & { blocked: boolean })[];
  /** The message that has not reached the worker yet. */
  pending?: Message;
  /** A turn awaits the advisor's verdict, or the checks. */
  thinking: boolean;
  /** The lead needs a Herdr supervisor or a run's process, and has none. */
  unattended: boolean;
  /** Hooks drive the lead, and no waiter runs. A busy worker is still led, and an idle one is not. */
  withoutWaiter: boolean;
  spend: Spend;
}
