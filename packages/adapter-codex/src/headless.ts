// Codex as the worker of `advisor run`. All that the run adds is on the command line, the trust in
// its hooks included, so config.toml stays as it is and no other hook gains any.

import { stoppedByRule } from '@advisor-kit/core';
import { inlineToml } from '@advisor-kit/core/launch';
import { installRules } from '@advisor-kit/core/rules/install';
import type { Kit } from '@advisor-kit/runtime';
import { readAccount } from '@advisor-kit/runtime/advisor/vendors';
import type {
  HeadlessEvent,
  HeadlessHost,
  HeadlessWorker,
  WorkerSetup,
} from '@advisor-kit/runtime/agents/headless';
import { parseAs } from '@advisor-kit/runtime/agents/host-files';
import { hookTable, hookCommand as installedCommand } from '@advisor-kit/runtime/agents/launchers';
import { findProgram, runProcess } from '@advisor-kit/runtime/system/process';
import * as z from 'zod';
import { type CodexSetup, readSetup, silentCodex } from './app-server.js';
import { serverSettings } from './install.js';
import { host } from './paths.js';
import { readCodexTurn } from './turn-reader.js';

const text = z.string().optional();
const item = z.object({
  id: z.string(),
  type: z.string(),
  status: text,
  command: text,
  aggregated_output: text,
  changes: z.array(z.object({ path: z.string() })).optional(),
  tool: text,
  arguments: z.unknown().optional(),
});
const row = z.object({ type: z.string(), thread_id: text, item: item.optional() });

/** Codex shows a script as the argument of a shell. */
function scriptIn(command: string): string {
  const [, quoted, plain] = /^\S*sh -l?c (?:'([^']*)'|([^\s'"]+))$/.exec(command) ?? [];
  return quoted ?? plain ?? command;
}

function describe(it: z.infer<typeof item>) {
  if (it.type === 'command_execution') {
    const command = scriptIn(it.command ?? '');
    return { kind: 'shell' as const, name: 'Bash', command, input: command };
  }
  if (it.type === 'file_change') {
    const paths = it.changes?.map(({ path }) => path) ?? [];
    return { kind: 'edit' as const, name: 'apply_patch', paths, input: paths.join(' ') };
  }
  if (it.type !== 'mcp_tool_call') return undefined;
  return { kind: 'other' as const, name: it.tool ?? '', input: JSON.stringify(it.arguments ?? {}) };
}

/** What a line of `codex exec --json` says of a worker's session and tools. */
function eventsIn(line: string, model: string | undefined): HeadlessEvent[] {
  const { type, thread_id, item: it } = parseAs(row, line) ?? {};
  if (type === 'thread.started' && thread_id)
    return [{ type: 'session', session: thread_id, model }];
  const described = it && describe(it);
  if (!it || !described) return [];
  const failed = it.status === 'failed' || it.status === 'declined';
  const call = { id: it.id, ...described, result: it.aggregated_output ?? '', failed };
  return [{ type: 'tool', call, ran: it.status === 'completed' }];
}

const program = 'codex';
const profile = 'advisor-run';

const overrides = (settings: Record<string, unknown>) =>
  Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${inlineToml(value)}`]);

/** Trusts the run's hooks, and switches off the installed ones, which would do the same a second time. */
function hookStates(kit: Kit, { hooks }: CodexSetup, { hookCommand, rows }: WorkerSetup) {
  const startingWith = (launcher: string) =>
    hooks.filter(({ command }) => command?.startsWith(`${launcher} `));
  const ours = startingWith(hookCommand);
  if (ours.filter(({ enabled }) => enabled).length <= rows.length) {
    throw stoppedByRule(
      'no_guard',
      "Codex does not load the run's hooks, and a run does not start without its guard.",
      'See that neither config.toml nor your organisation switches the `hooks` feature off.',
    );
  }
  const installed = startingWith(installedCommand(kit, host));
  return Object.fromEntries([
    ...ours.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
    ...installed.map(({ key }) => [key, { enabled: false }]),
  ]);
}

/** A sandbox mode would cancel the denied paths of the user's own profile, so that is extended. */
function permissions({ config }: CodexSetup, sandboxed: boolean) {
  if (!config) {
    throw silentCodex(
      'Codex did not say which permissions you have set, so they could not be kept.',
    );
  }
  const chosen = config.default_permissions;
  if (!chosen) return { sandbox_mode: sandboxed ? 'workspace-write' : 'danger-full-access' };
  if (chosen.startsWith(':')) {
    return { default_permissions: sandboxed ? ':workspace' : ':danger-full-access' };
  }
  if (sandboxed) {
    const writable = { extends: chosen, filesystem: { ':workspace_roots': { '.': 'write' } } };
    return { default_permissions: profile, [`permissions.${profile}`]: writable };
  }
  throw stoppedByRule(
    'no_sandbox',
    `Codex's sandbox cannot start here, and without it your permission profile "${chosen}" would not hold.`,
    'Get `codex sandbox true` to work, or choose another worker with --worker.',
  );
}

async function prepare(kit: Kit, run: WorkerSetup): Promise<HeadlessWorker> {
  const path = findProgram(kit, program) ?? program;
  const table = Object.entries(hookTable(run));
  const hooks = overrides(Object.fromEntries(table.map(([event, it]) => [`hooks.${event}`, it])));
  const [setup, trial] = await Promise.all([
    readSetup(kit, hooks),
    runProcess(kit, path, ['sandbox', '-P', ':workspace', 'true'], { timeoutMs: 60_000 }),
  ]);
  kit.signal.throwIfAborted();
  const sandboxed = trial.exitCode === 0;
  const server = { ...(await serverSettings(kit)), ...run.server, enabled: true };
  const fixed = [
    ...['exec', '--json', '--disable', 'unbounded_connection_retries', ...hooks],
    ...overrides({
      'hooks.state': hookStates(kit, setup, run),
      approval_policy: 'never',
      ...permissions(setup, sandboxed),
      [`mcp_servers.${installRules.serverName}`]: { ...server, enabled_tools: ['consult'] },
    }),
  ];

  return {
    model: setup.config?.model ?? undefined,
    knowsPrices: false,
    account: await readAccount(kit, program),
    mayDo: [
      'It edits files in the worktree and runs commands without asking.',
      sandboxed
        ? "Commands run in Codex's sandbox: they write only to the worktree and temporary files, and reach no network, except where your settings or rules allow more."
        : "Codex's sandbox cannot start here, so commands run with all your rights, network included.",
      'Your deny rules hold, and whatever else would ask you is refused.',
    ],
    start({ prompt, session, totals, model }) {
      const reader = readCodexTurn(totals, kit.now);
      let hasEnded = false;
      return {
        program: path,
        args: [
          ...fixed,
          ...(model ? [`--model=${model}`] : []),
          ...(session ? ['resume', session] : []),
          '-',
        ],
        input: prompt,
        read(line) {
          reader.read(line, 'stdout');
          hasEnded ||= /^\{"type":"turn\.(completed|failed)"/.test(line);
          return eventsIn(line, model ?? setup.config?.model ?? undefined);
        },
        hasEnded: () => hasEnded,
        outcome: reader.turn,
      };
    },
  };
}

export const headless: HeadlessHost = {
  program,
  projectFiles: ['.codex/config.toml', '.codex/rules', 'AGENTS.override.md'],
  prepare,
};
