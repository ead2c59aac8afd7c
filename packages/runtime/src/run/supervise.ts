// The hooks and the consult tool of a run's worker. They run in processes that the worker's host
// starts, which find the run by their environment and the task in the turn's log.
import type { Adapter } from '../agents/adapter.js';
import type { HookRow } from '../agents/hooks.js';
import type { Kit } from '../system/kit.js';
import { openTurnLog, runWorkerKey } from '../watch/turn-log.js';
import { type Run, runs } from './state.js';

/** For the worker's first prompt. */
export const consultBrief =
  'The `consult` tool asks a second model, which can read the project. Use it before you commit to an approach that is not obvious, and when an error keeps returning. Your finished work is reviewed without your asking.';

/** What the launchers of a worker's hooks and MCP server export. */
export const workerEnv = (run: string, slot: number) => ({
  ADVISOR_KIT_RUN: run,
  ADVISOR_SLOT: `${slot}`,
});

/** An installed hook waits for a lead or a review. A run's own hooks always have work. */
export const supervisedRows = ({ hooks = [] }: Pick<Adapter, 'hooks'>): HookRow[] =>
  hooks
    .filter(({ id }) => /^(guard|watch-call|watch-question)/.test(id))
    .map((row) => ({ ...row, gates: [{ always: true }] }));

/** Why the guard has given up on a turn, whose task is then parked. */
export interface GuardedTurn {
  reason: string;
  risk: string;
}

interface RunWorkerTurn {
  run: Run;
  task: number;
  giveUp(why: GuardedTurn): void;
}

/** The turn of the run's worker that has started this process, if one has. */
export async function supervisedTurn(kit: Kit): Promise<RunWorkerTurn | undefined> {
  const key = runWorkerKey(kit.env);
  const run = key && (await runs.read(kit, kit.env.ADVISOR_KIT_RUN ?? ''));
  if (!key || !run) return undefined;
  const log = openTurnLog(kit.home, key);
  const giveUp = (why: GuardedTurn) => log.set('guarded', '', JSON.stringify(why));
  return { run, task: Number(log.peek('task')), giveUp };
}
