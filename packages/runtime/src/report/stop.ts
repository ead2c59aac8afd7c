import { describeError } from '@advisor-kit/core';
import * as z from 'zod';
import { stopLeadsAndReviews } from '../lead/lifecycle.js';
import { controlRun } from '../run/controls.js';
import { endOf, runLock } from '../run/state.js';
import { listRuns } from '../run/view.js';
import type { Kit } from '../system/kit.js';
import { lockHolder } from '../system/lock.js';
import { defineOperation } from '../system/operation.js';

/** A full disk takes no request, and a signal needs none. */
async function stopRun(kit: Kit, id: string): Promise<string> {
  await controlRun(kit, id, { kind: 'stop', all: true }).catch(async (error: unknown) => {
    kit.warn(`The stop of ${id} could not be recorded: ${describeError(error)}`);
    const holder = await lockHolder(kit, runLock(id));
    if (holder) process.kill(holder.pid, 'SIGTERM');
  });
  return id;
}

/** Ends every run, lead and review, every queued message and every call in flight. */
export async function stopEverything(kit: Kit) {
  const runs = await listRuns(kit).catch((error: unknown) => {
    kit.warn(`The runs could not be read: ${describeError(error)}`);
    return [];
  });
  const [{ leads, review }, ...ids] = await Promise.all([
    stopLeadsAndReviews(kit),
    ...runs.filter((run) => !endOf(run)).map(({ id }) => stopRun(kit, id)),
  ]);
  return { leads: [...ids, ...leads], review };
}

export const operations = [
  defineOperation({
    command: 'stop',
    summary: 'End everything now: runs, leads, review, queued messages and calls in flight',
    input: z.object({}),
    tool: { name: 'stop', readOnly: true },
    run: (_, kit) => stopEverything(kit),
    render: ({ leads, review }) =>
      [
        leads.length > 0 ? `Stopped ${leads.join(', ')}.` : 'No run or lead was active.',
        ...(review.length > 0 ? [`Turned review off in ${review.join(', ')}.`] : []),
        'Queued messages are dropped, and calls in flight are cancelled.',
      ].join('\n'),
  }),
];
