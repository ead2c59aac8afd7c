import { agentOf } from '@advisor-kit/core/agents';
import type { Kit } from '@advisor-kit/runtime';
import type { Operation } from '@advisor-kit/runtime/operation';
import { findAdapter, hosts, requireAdapter } from '../adapters.js';

/** The commands that share a first word. Only the group that is used gets loaded. */
export interface CommandGroup {
  summary: string;
  load(kit: Kit): Promise<Operation[]>;
  /** The adapter that supplies the commands, which may not be installed. */
  host?: string;
  internal?: boolean;
}

const own = (summary: string, load: () => Promise<{ operations: Operation[] }>): CommandGroup => ({
  summary,
  load: async () => (await load()).operations,
});

/** `advisor HOST ...`, for each host whose rules say that its adapter has commands. */
const hostGroups = hosts.flatMap((host) => {
  const commands = agentOf(host)?.commands;
  const load = async (kit: Kit) => (await requireAdapter(kit, host)).operations();
  return commands ? [[host, { ...commands, host, load }] as const] : [];
});

export const commandGroups: Record<string, CommandGroup> = {
  run: own('Turn a task list into a branch of checked commits', () => import('./run/index.js')),
  consult: own('Ask the advisor one question', () => import('./consult.js')),
  review: own('Review changes, a branch or every turn', () => import('./review.js')),
  eval: own('Measure the advisor on your own past faults', () => import('./eval.js')),
  lead: own('Have the advisor keep an open session moving', () => import('./lead/index.js')),
  guard: own('Hold destructive commands before they run', () => import('./guard.js')),
  status: own('Show what is running and what it has cost', () => import('./status.js')),
  stop: own('End everything now', () => import('./stop.js')),
  pairing: own('Show which advisor your agent gets, and why', () => import('./pairing.js')),
  install: own('Set up the kit in your coding agents', () => import('./install.js')),
  uninstall: own('Take the kit out of your coding agents', () => import('./uninstall.js')),
  doctor: own('Check the install, and say how to fix it', () => import('./doctor.js')),
  plan: own('Track a plan that cheaper models carry out', () => import('./plan.js')),
  mcp: own("Serve the kit's tools over MCP", async () => ({
    operations: [(await import('./mcp.js')).mcpCommand(allOperations)],
  })),
  config: own('Read or change settings', () => import('./config.js')),
  report: own('Report on the latest run', () => import('./report.js')),
  ...Object.fromEntries(hostGroups),
  log: own('Show what the kit has done, step by step', () => import('./log.js')),
  quota: own('Forget a recorded usage limit', () => import('./quota.js')),
  skills: own('Render the skills with your settings', () => import('./skills.js')),
};

/** None where the group's package is not installed. */
export const operationsOf = async ({ host, load }: CommandGroup, kit: Kit): Promise<Operation[]> =>
  host && !(await findAdapter(kit, host)) ? [] : load(kit);

export async function allOperations(kit: Kit): Promise<Operation[]> {
  const groups = Object.values(commandGroups).map((group) => operationsOf(group, kit));
  return (await Promise.all(groups)).flat();
}
