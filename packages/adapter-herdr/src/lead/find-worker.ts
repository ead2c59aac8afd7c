import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { updateDriver } from '@advisor-kit/runtime/lead/lifecycle';
import { isActive } from '@advisor-kit/runtime/lead/step';
import { findLead } from '@advisor-kit/runtime/lead/view';
import { folderOf, ignoreHerdrError } from '../client.js';
import { findAgent, type Identity, type Look, type TrackedAgent } from '../tracking.js';
import { unmarkPane } from './alerts.js';
import { isUnchanged, type Reading, readingOf } from './reading.js';
import { paneNames } from './record.js';
import { lasted, type Supervision, save } from './supervision.js';

type Search = Pick<Supervision, 'kit' | 'herdr' | 'lead' | 'record' | 'transcripts'>;
type Successor = Look & { worker: TrackedAgent };

async function showsConversation({ record, transcripts }: Search, found: Identity, look: Look) {
  const { identity: known, session, cursor } = record;
  const reading = readingOf(look);
  const isSamePane = found.pane === known.pane;
  if (session && (await transcripts.areKept())) {
    const identity = isSamePane ? known : found;
    const match = await transcripts.search(reading, { ...record, identity, caller: undefined });
    return match?.session === session;
  }
  // Two conversations may well end in the same words, so another pane needs Herdr's word too.
  const isNamed = known.conversation !== undefined && known.conversation === found.conversation;
  return (isSamePane || isNamed) && reading.ending !== '' && isUnchanged(cursor, reading);
}

async function hasOtherLead({ kit, herdr, lead }: Search, found: Identity): Promise<boolean> {
  const leads = await Promise.all(
    paneNames(herdr.socket, found).map((session) => findLead(kit, { host: 'herdr', session })),
  );
  return leads.some((other) => other?.id !== lead.id && isActive(other));
}

/** A new process is the worker if it alone has reopened the conversation, in the same folder. */
export async function findSuccessor(search: Search, { anywhere }: { anywhere: boolean }) {
  const { herdr, record } = search;
  const { pane, kind, cwd } = record.identity;
  const found: Successor[] = [];
  for (const agent of (await herdr.client.agents().catch(ignoreHerdrError)) ?? []) {
    const isHere = agent.pane_id === pane;
    if (agent.agent !== kind || folderOf(agent) !== cwd || !(anywhere || isHere)) continue;
    const worker = await findAgent(herdr, agent.pane_id).catch(() => undefined);
    const look = await worker?.tryLook();
    if (!worker || !look || !(await showsConversation(search, worker.identity, look))) continue;
    if (isHere) return { ...look, worker };
    if (!(await hasOtherLead(search, worker.identity))) found.push({ ...look, worker });
  }
  return found.length === 1 ? found[0] : undefined;
}

/** A worker that is only off Herdr's list for a moment must not lose its lead to a second window. */
async function replacement(supervision: Supervision): Promise<Look | undefined> {
  const missingMs = lasted(supervision, 'worker', 'missing');
  const anywhere = missingMs >= herdrRules.missingGraceSeconds * 1000;
  const successor = await findSuccessor(supervision, { anywhere });
  if (successor) supervision.worker = successor.worker;
  return successor;
}

/** Looks at the worker wherever it is now, and remembers that place. */
export async function findWorker(supervision: Supervision): Promise<Reading | undefined> {
  const look = (await supervision.worker.tryLook()) ?? (await replacement(supervision));
  if (!look) return undefined;
  supervision.timers.delete('worker');
  const { identity } = supervision.worker;
  const { socket, identity: known } = supervision.record;
  if (identity.pane !== known.pane || identity.terminal !== known.terminal) {
    await unmarkPane(supervision, known.pane);
    await updateDriver(supervision.kit, supervision.lead.conversation, {
      aliases: paneNames(socket, identity),
    });
  }
  await save(supervision, { identity });
  return readingOf(look);
}
