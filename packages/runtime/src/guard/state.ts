// What the guard stores: whether it is on outside leads, and the commands that it has held.
import { badInput, formatLocalTime, oneLine, stoppedByRule } from '@advisor-kit/core';
import * as z from 'zod';
import { defineDocuments } from '../system/documents.js';
import type { Kit } from '../system/kit.js';

const holdSchema = z.object({
  /** The same command in the same folder always has the same id. */
  id: z.string(),
  /** Of the folder and the whole command. */
  digest: z.string(),
  at: z.string(),
  session: z.string(),
  lead: z.string().optional(),
  cwd: z.string(),
  /** Redacted and shortened. */
  command: z.string(),
  kind: z.string(),
  reason: z.string(),
  /** How many commands in a row were held, this one included. */
  inARow: z.number(),
  state: z.enum(['held', 'allowed']),
});
export type BlockedCommand = z.infer<typeof holdSchema>;

/** The hook looks only at whether its one file exists. */
const guardSwitch = defineDocuments({
  name: 'guard-on',
  version: 1,
  schema: z.object({ since: z.string() }),
});
const holdList = defineDocuments({ name: 'guard-holds', version: 1, schema: z.array(holdSchema) });
const everywhere = 'all';
/** How long a blocked command can still be allowed. */
const keepHours = 72;
const keepHolds = 200;
const shownHolds = 5;

const recent = (kit: Kit, holds: BlockedCommand[] = []) =>
  holds.filter(({ at }) => kit.now().getTime() - Date.parse(at) < keepHours * 3_600_000);

export const changeBlockedCommands = (
  kit: Kit,
  change: (holds: BlockedCommand[]) => BlockedCommand[],
) => holdList.update(kit, everywhere, (holds) => change(recent(kit, holds)).slice(-keepHolds));

export const guardIsOn = async (kit: Kit): Promise<boolean> =>
  (await guardSwitch.read(kit, everywhere)) !== undefined;

export const guardStatus = async (kit: Kit) => ({
  on: await guardIsOn(kit),
  holds: recent(kit, await holdList.read(kit, everywhere)),
});

/** One paragraph, or none when there is nothing to tell. */
export function describeGuardStatus({ on, holds }: Awaited<ReturnType<typeof guardStatus>>) {
  if (!on && holds.length === 0) return [];
  const rows = holds.slice(-shownHolds).map(({ id, state, at, reason }) => {
    return `  ${id}  ${state.padEnd(7)}  ${formatLocalTime(at).slice(0, 16)}  ${oneLine(reason, 200)}`;
  });
  const lines = [
    `The guard is on ${on ? 'in every conversation' : 'in led conversations only'}.`,
    ...rows,
    ...(holds.length > shownHolds ? ['  Earlier ones: advisor log --mode guard'] : []),
    ...(holds.some(({ state }) => state === 'held')
      ? ['  To let one through once: advisor guard allow ID']
      : []),
  ];
  return [lines.join('\n')];
}

function requireUser(kit: Kit, command: string): void {
  if (kit.caller === 'user') return;
  throw stoppedByRule(
    'user_only',
    "Only the user may lift the guard, and this command comes from an agent's shell.",
    `Ask the user to run \`advisor guard ${command}\` in their own terminal.`,
  );
}

export async function switchGuard(kit: Kit, on: boolean): Promise<void> {
  if (on) await guardSwitch.update(kit, everywhere, () => ({ since: kit.now().toISOString() }));
  else {
    requireUser(kit, 'off');
    await guardSwitch.remove(kit, everywhere);
  }
}

export async function allowBlockedCommand(kit: Kit, id: string): Promise<BlockedCommand> {
  requireUser(kit, 'allow ID');
  const holds = await changeBlockedCommands(kit, (all) =>
    all.map((it) => (it.id === id ? { ...it, state: 'allowed' } : it)),
  );
  const allowed = holds.find((it) => it.id === id);
  if (allowed) return allowed;
  throw badInput(
    'unknown_hold',
    `No command held in the last ${keepHours} hours has the id "${oneLine(id, 40)}".`,
    '`advisor status` lists the held commands.',
  );
}
