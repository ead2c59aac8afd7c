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

const installing = () => import('@advisor-kit/runtime/install/commands');
const choosing = () => import('@advisor-kit/runtime/advisor/commands');
// `complete` is answered by the completion library.
const noOperations = async () => ({ operations: [] });

export const lastHeading = 'For agents and their hosts:';

/** Every first word, under its heading in `--help`. */
const sections: Record<string, Record<string, CommandGroup>> = {
  'Jobs:': {
    run: builtIn(
      'Turn a task list into a branch of checked commits',
      () => import('@advisor-kit/runtime/run/operations'),
    ),

    review: builtIn(
      'Review changes, a branch or every turn',
      () => import('@advisor-kit/runtime/review/commands'),
    ),
    consult: builtIn(
      'Ask the advisor one question',
      () => import('@advisor-kit/runtime/consult/commands'),
    ),
  },
  'See and stop:': {
    status: builtIn(
      'Show what is running and what it has cost',
      () => import('@advisor-kit/runtime/report/status'),
    ),
    report: builtIn(
      'Report on the latest run',
      () => import('@advisor-kit/runtime/report/operations'),
    ),
    ui: builtIn('Open a live page of your runs and reviews', () => import('./ui.js')),
    log: builtIn(
      'Show what the kit has done, step by step',
      () => import('@advisor-kit/runtime/report/log'),
    ),
    stop: builtIn('End everything now', () => import('@advisor-kit/runtime/report/stop')),
  },
  'Before a run:': {
    plan: builtIn(
      'Draft a task list from a goal, or track a hierarchy',
      () => import('@advisor-kit/runtime/hierarchy/operations'),
    ),
  },
  'While you work with an agent:': {
    lead: builtIn(
      'Have the advisor steer an open conversation',
      () => import('@advisor-kit/runtime/run/lead-commands'),
    ),
    guard: builtIn(
      'Block destructive commands before they run',
      () => import('@advisor-kit/runtime/guard/operations'),
    ),
  },
  'Set up:': {
    install: builtIn('Set up the kit in your coding agents', installing),
    uninstall: builtIn('Take the kit out of your coding agents', installing),
    doctor: builtIn(
      'Check the install, and say how to fix it',
      () => import('@advisor-kit/runtime/install/doctor'),
    ),
    config: builtIn(
      'Read or change settings',
      () => import('@advisor-kit/runtime/system/config-commands'),
    ),
    complete: builtIn('Print the completion script for bash, zsh or fish', noOperations),
  },
  'Choose an advisor:': {
    pairing: builtIn('Show which advisor your agent gets, and why', choosing),
    eval: builtIn(
      'Measure the advisor on your own past faults',
      () => import('@advisor-kit/runtime/eval/commands'),
    ),
    quota: builtIn('Forget a recorded usage limit', choosing),
  },
  [lastHeading]: {
    mcp: builtIn("Serve the kit's tools over MCP", async () => ({
      operations: [(await import('./mcp.js')).mcpCommand(allOperations)],
    })),
    ...Object.fromEntries(hostGroups),
    skills: builtIn('Render the skills with your settings', installing),
  },
};

export const commandGroups = Object.entries(sections).flatMap(([heading, groups]) =>
  Object.entries(groups).map(([name, it]) => ({ ...it, name, heading })),
);

export async function operationsOf(name: string, kit: Kit): Promise<Operation[]> {
  const { operations = [] } = (await commandGroups.find((it) => it.name === name)?.load(kit)) ?? {};
  return operations.filter(({ command }) => command.split(' ')[0] === name);
}

/** Leaves out the commands of an adapter that is not installed. */
export async function allOperations(kit: Kit): Promise<Operation[]> {
  const groups = commandGroups.map(async ({ name }) =>
    hosts.includes(name) && !(await findAdapter(kit, name)) ? [] : operationsOf(name, kit),
  );
  return (await Promise.all(groups)).flat();
}
