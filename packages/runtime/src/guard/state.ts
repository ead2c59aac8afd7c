// What the guard stores: whether it is on outside leads, and the commands that it has blocked.
import { badInput, formatLocalTime, oneLine, stoppedByRule } from '@advisor-kit/core';
import * as z from 'zod';
import { defineDocuments } from '../system/documents.js';
import type { Kit } from '../system/kit.js';

const blockedSchema = z.object({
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
  /** How many commands in a row were blocked, this one included. */
  inARow: z.number(),
  state: z.enum(['held', 'allowed']),
});
export type BlockedCommand = z.infer<typeof blockedSchema>;

/** The hook looks only at whether its one file exists. */
const guardSwitch = defineDocuments({
  name: 'guard-on',
  version: 1,
  schema: z.object({ since: z.string() }),
});
const blockedCommands = defineDocuments({
  name: 'guard-holds',
  version: 1,
  schema: z.array(blockedSchema),
});
const everywhere = 'all';
/** How long a blocked command can still be allowed. */
const keepHours = 72;
const keptCommands = 200;
const shownCommands = 5;

const recent = (kit: Kit, all: BlockedCommand[] = []) =>
  all.filter(({ at }) => kit.now().getTime() - Date.parse(at) < keepHours * 3_600_000);

export const changeBlockedCommands = (
  kit: Kit,
  change: (all: BlockedCommand[]) => BlockedCommand[],
) =>
  blockedCommands.update(kit, everywhere, (all) => change(recent(kit, all)).slice(-keptCommands));

export const guardIsOn = async (kit: Kit): Promise<boolean> =>
  (await guardSwitch.read(kit, everywhere)) !== undefined;

export const guardStatus = async (kit: Kit) => ({
  on: await guardIsOn(kit),
  /** The commands that were blocked lately. */
  holds: recent(kit, await blockedCommands.read(kit, everywhere)),
});

/** One paragraph, or none when there is nothing to tell. */
export function describeGuardStatus({ on, holds }: Awaited<ReturnType<typeof guardStatus>>) {
  if (!on && holds.length === 0) return [];
  const rows = holds.slice(-shownCommands).map(({ id, state, at, reason }) => {
    return `  ${id}  ${state === 'held' ? 'blocked' : 'allowed'}  ${formatLocalTime(at).slice(0, 16)}  ${oneLine(reason, 200)}`;
  });
  const lines = [
    `The guard is on ${on ? 'in every conversation that runs its hooks' : 'in led conversations only'}.`,
    ...rows,
    ...(holds.length > shownCommands ? ['  Earlier ones: advisor log --mode guard'] : []),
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
  const commands = await changeBlockedCommands(kit, (all) =>
    all.map((it) => (it.id === id ? { ...it, state: 'allowed' } : it)),
  );
  const allowed = commands.find((it) => it.id === id);
  if (allowed) return allowed;
  throw badInput(
    'unknown_hold',
    `No command blocked in the last ${keepHours} hours has the id "${oneLine(id, 40)}".`,
    '`advisor status` lists the blocked commands.',
  );
}
