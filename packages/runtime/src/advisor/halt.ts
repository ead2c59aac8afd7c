// How `advisor stop` reaches calls in other processes: each one watches a file that it rewrites.
import * as z from 'zod';
import { defineDocuments } from '../system/documents.js';
import type { Kit } from '../system/kit.js';
import { abortWhen, stampOf } from '../system/poll.js';

const halts = defineDocuments({ name: 'halt', version: 1, schema: z.object({ at: z.string() }) });
const id = 'calls';

/** Cancels every advisor call that is in flight now. Later calls are not affected. */
export async function haltCalls(kit: Kit): Promise<void> {
  await halts.update(kit, id, () => ({ at: kit.now().toISOString() }));
}

export function untilHalted<T>(kit: Kit, work: (kit: Kit) => Promise<T>): Promise<T> {
  const files = [halts.path(kit, id)];
  const before = stampOf(files);
  const isHalted = () => stampOf(files) !== before;
  return abortWhen(kit, isHalted, (signal) => work({ ...kit, signal }));
}
