import { agentOf } from '@advisor-kit/core/agents';
import type { Kit } from '@advisor-kit/runtime';
import { findAdapter, hosts, requireAdapter } from '@advisor-kit/runtime/agents/registry';
import type { Operation } from '@advisor-kit/runtime/system/operation';

/** The commands that share a first word. Only the group that is used gets loaded. */
interface CommandGroup {
  summary: string;
  /** A module may hold the operations of several groups. */
  load(kit: Kit): Promise<{ operations: Operation[] }>;
  internal?: boolean;
}

const builtIn = (summary: string, load: CommandGroup['load']): CommandGroup => ({ summary, load });

/** `advisor HOST ...`, for each host whose rules say that its adapter has commands. */
const hostGroups = hosts.flatMap((host) => {
  const commands = agentOf(host)?.commands;
  const load = async (kit: Kit) => ({
    operations: await (await requireAdapter(kit, host)).operations(),
  });
  return commands ? [[host, { ...commands, load }] as const] : [];
});

export const commandGroups: Record<string, CommandGroup> = {
  run: builtIn(
    'Turn a task list into a branch of checked commits',
    () => import('@advisor-kit/runtime/run/operations'),
  ),
  consult: builtIn(
    'Ask the advisor one question',
    () => import('@advisor-kit/runtime/consult/commands'),
  ),
  review: builtIn(
    'Review changes, a branch or every turn',
    () => import('@advisor-kit/runtime/review/commands'),
  ),
  eval: builtIn(
    'Measure the advisor on your own past faults',
    () => import('@advisor-kit/runtime/eval/commands'),
  ),
  lead: builtIn(
    'Have the advisor keep an open session moving',
    () => import('@advisor-kit/runtime/lead/commands'),
  ),
  guard: builtIn(
    'Block destructive commands before they run',
    () => import('@advisor-kit/runtime/guard/operations'),
  ),
  status: builtIn(
    'Show what is running and what it has cost',
    () => import('@advisor-kit/runtime/report/status'),
  ),
  stop: builtIn('End everything now', () => import('@advisor-kit/runtime/report/stop')),
  pairing: builtIn(
    'Show which advisor your agent gets, and why',
    () => import('@advisor-kit/runtime/advisor/commands'),
  ),
  install: builtIn(
    'Set up the kit in your coding agents',
    () => import('@advisor-kit/runtime/install/commands'),
  ),
  uninstall: builtIn(
    'Take the kit out of your coding agents',
    () => import('@advisor-kit/runtime/install/commands'),
  ),
  doctor: builtIn(
    'Check the install, and say how to fix it',
    () => import('@advisor-kit/runtime/install/doctor'),
  ),
  plan: builtIn(
    'Track a plan that cheaper models carry out',
    () => import('@advisor-kit/runtime/hierarchy/operations'),
  ),
  mcp: builtIn("Serve the kit's tools over MCP", async () => ({
    operations: [(await import('./mcp.js')).mcpCommand(allOperations)],
  })),
  config: builtIn(
    'Read or change settings',
    () => import('@advisor-kit/runtime/system/config-commands'),
  ),
  report: builtIn(
    'Report on the latest run',
    () => import('@advisor-kit/runtime/report/operations'),
  ),
  ...Object.fromEntries(hostGroups),
  log: builtIn(
    'Show what the kit has done, step by step',
    () => import('@advisor-kit/runtime/report/log'),
  ),
  quota: builtIn(
    'Forget a recorded usage limit',
    () => import('@advisor-kit/runtime/advisor/commands'),
  ),
  skills: builtIn(
    'Render the skills with your settings',
    () => import('@advisor-kit/runtime/install/commands'),
  ),
};

export async function operationsOf(name: string, kit: Kit): Promise<Operation[]> {
  const group = Object.hasOwn(commandGroups, name) ? commandGroups[name] : undefined;
  const { operations = [] } = (await group?.load(kit)) ?? {};
  return operations.filter(({ command }) => command.split(' ')[0] === name);
}

/** Leaves out the commands of an adapter that is not installed. */
export async function allOperations(kit: Kit): Promise<Operation[]> {
  const groups = Object.keys(commandGroups).map(async (name) =>
    hosts.includes(name) && !(await findAdapter(kit, name)) ? [] : operationsOf(name, kit),
  );
  return (await Promise.all(groups)).flat();
}
