// Gets a lead's driver going again: after a command of the user's, or after its process was killed.
import { messageOf } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import { notifyOfStall } from '@advisor-kit/runtime/lead/notify';
import { findLead, type LeadView } from '@advisor-kit/runtime/lead/view';
import { holdForDriver } from '@advisor-kit/runtime/session/events';
import { handle } from '@advisor-kit/runtime/session/handle';
import { unknownHost } from '@advisor-kit/runtime/session/store';
import { readJournal } from '@advisor-kit/runtime/system/journal';
import { identifyProcess, isRunning } from '@advisor-kit/runtime/system/lock';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import * as z from 'zod';
import { driversOf } from './hosts.js';

/** How many killed waiters of one conversation are replaced without the user. */
const mostReplacements = 5;

export type Outcome = LeadView & { notices?: string[] };

/** The change is stored by now, so a driver that cannot be woken is a notice, not a failure. */
export async function wake(kit: Kit, lead: LeadView): Promise<Outcome> {
  if (lead.run) {
    const reason = `Its process has ended. To go on: advisor run --resume ${lead.id}`;
    if (lead.unattended) await holdForDriver(kit, lead.conversation, { cause: 'closed', reason });
    return (await findLead(kit, lead.conversation)) ?? lead;
  }
  try {
    const hosts = await driversOf(kit, lead);
    const notices = await Promise.all(hosts.map((host) => host.wake?.(kit, lead)));
    return { ...lead, notices: [...new Set(notices)].filter((notice) => notice !== undefined) };
  } catch (error) {
    return { ...lead, notices: [`The worker could not be reached: ${messageOf(error)}`] };
  }
}

async function replace(kit: Kit, lead: LeadView): Promise<string> {
  const journal = await readJournal(kit, { run: lead.id });
  const replaced = journal.filter(({ event }) => event === 'waiter_replaced').length;
  if (replaced >= mostReplacements) {
    return `That keeps happening, so it is not replaced. To go on: advisor lead resume ${lead.id}`;
  }
  return (await wake(kit, lead)).notices?.join(' ') || 'Another one is starting.';
}

export const replaceWaiter = defineOperation({
  command: 'lead wake',
  summary: "Replace a lead's killed background process, and tell the user",
  input: z.object({ session: z.string().max(200), hostPid: z.int().positive() }),
  internal: true,
  async run({ session, hostPid }, kit) {
    const lead = await findLead(kit, { host: unknownHost, session });
    if (!lead?.withoutWaiter) return {};
    if (isRunning(identifyProcess(hostPid))) {
      const text = `The lead's background process was killed. ${await replace(kit, lead)}`;
      const hasWaiter = !(await findLead(kit, lead.conversation))?.withoutWaiter;
      await notifyOfStall(kit, lead, text, hasWaiter ? 'waiter_killed' : 'stalled');
    } else await handle(kit, lead.conversation, { type: 'closed' }, { driver: 'hooks' });
    return {};
  },
  render: () => '',
});
