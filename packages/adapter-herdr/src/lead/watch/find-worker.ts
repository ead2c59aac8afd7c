import { updateDriver } from '@advisor-kit/runtime/lead';
import { ignoreHerdrError } from '../../client/client.js';
import { findAgent, type Look } from '../../client/tracking.js';
import { paneNames } from '../record.js';
import { type Supervision, save } from '../supervision.js';
import { isUnchanged } from './judge.js';
import { type Reading, readingOf } from './reading.js';

/** A new process in the worker's pane is the worker if it has reopened the same conversation. */
async function reopened(supervision: Supervision): Promise<Look | undefined> {
  const { herdr, record, transcripts } = supervision;
  const { pane, kind, cwd } = record.identity;
  if ((await herdr.client.agent(pane).catch(ignoreHerdrError))?.agent !== kind) return undefined;
  const successor = await findAgent(herdr, pane).catch(() => undefined);
  const look = await successor?.tryLook();
  if (!successor || !look || successor.identity.cwd !== cwd) return undefined;
  const reading = readingOf(look);
  const showsHandled = reading.ending !== '' && isUnchanged(record.cursor, reading);
  const isSame = record.session
    ? (await transcripts.search(reading, { ...record, caller: undefined }))?.session ===
      record.session
    : showsHandled;
  if (!isSame) return undefined;
  supervision.worker = successor;
  return look;
}

/** Looks at the worker wherever it is now, and remembers that place. */
export async function findWorker(supervision: Supervision): Promise<Reading | undefined> {
  const look = (await supervision.worker.tryLook()) ?? (await reopened(supervision));
  if (!look) return undefined;
  const { identity } = supervision.worker;
  const { socket, identity: known } = supervision.record;
  if (identity.pane !== known.pane || identity.terminal !== known.terminal) {
    await updateDriver(supervision.kit, supervision.lead.conversation, {
      aliases: paneNames(socket, identity),
    });
  }
  await save(supervision, { identity });
  return readingOf(look);
}
