// Codex as the worker of `advisor run`. All that the run adds is on the command line, the trust in
// its hooks included, so config.toml stays as it is and no other hook gains any.

import { join } from 'node:path';
import { stoppedByRule } from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import { inlineToml } from '@advisor-kit/core/launch';
import { installRules } from '@advisor-kit/core/rules/install';
import type { Kit } from '@advisor-kit/runtime';
import { readAccount } from '@advisor-kit/runtime/advisor/vendors';
import {
  describeRights,
  type HeadlessHost,
  type HeadlessWorker,
  type SessionEvent,
  type WorkerHook,
  type WorkerSetup,
  workerHooks,
} from '@advisor-kit/runtime/agents/headless';
import { parseAs } from '@advisor-kit/runtime/agents/host-files';
import { hookTable, hookCommand as installedCommand } from '@advisor-kit/runtime/agents/launchers';
import { processSession } from '@advisor-kit/runtime/agents/process-session';
import { foreignSettings } from '@advisor-kit/runtime/agents/project-settings';
import { valueAt } from '@advisor-kit/runtime/install/config-data';
import type { Policy } from '@advisor-kit/runtime/system/confinement';
import { findProgram, runProcess } from '@advisor-kit/runtime/system/process';
import { sharedGitFolder } from '@advisor-kit/runtime/system/project';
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

/** The line that the hook `confine-command` puts before a command. */
const confinedStart = /exec [^\n]*\/command-[\da-f-]{36}[^\n]*\n/;

function describe(it: z.infer<typeof item>) {
  if (it.type === 'command_execution') {
    const command = scriptIn(it.command ?? '').replace(confinedStart, '');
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
function eventsIn(line: string, model: string | undefined, isRewritten: boolean): SessionEvent[] {
  const { type, thread_id, item: it } = parseAs(row, line) ?? {};
  if (type === 'thread.started' && thread_id)
    return [{ type: 'session', session: thread_id, model }];
  const described = it && describe(it);
  if (!it || !described) return [];
  // Another hook's rewrite may have won over the run's.
  if (isRewritten && it.command && !confinedStart.test(it.command)) return [{ type: 'unconfined' }];
  const failed = it.status === 'failed' || it.status === 'declined';
  const call = { id: it.id, ...described, result: it.aggregated_output ?? '', failed };
  return [{ type: 'tool', call, ran: it.status === 'completed' }];
}

const program = 'codex';
const profile = 'advisor-run';

const overrides = (settings: Record<string, unknown>) =>
  Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${inlineToml(value)}`]);

/** Trusts the run's hooks, and switches off the installed ones, which would do the same a second time. */
function hookStates(kit: Kit, { hooks }: CodexSetup, hookCommand: string, count: number) {
  const startingWith = (launcher: string) =>
    hooks.filter(({ command }) => command?.startsWith(`${launcher} `));
  const ours = startingWith(hookCommand);
  if (ours.filter(({ enabled }) => enabled).length < count) {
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

type Config = NonNullable<CodexSetup['config']>;

const ownProfile = ({ default_permissions: name }: Config) =>
  name?.startsWith(':') ? undefined : (name ?? undefined);

/** Whether the user has opened the network of Codex's sandbox. */
function hasNetwork(config: Config, name = ownProfile(config)): boolean {
  if (!name) return valueAt(config, ['sandbox_workspace_write', 'network_access']) === true;
  const enabled = valueAt(config, ['permissions', name, 'network', 'enabled']);
  const parent = valueAt(config, ['permissions', name, 'extends']);
  return (
    enabled === true ||
    (enabled !== false && typeof parent === 'string' && hasNetwork(config, parent))
  );
}

/** A sandbox mode would cancel the denied paths of the user's own profile, so that is extended. */
function ownSandbox(config: Config, clone: string, policy: Policy | undefined) {
  const all = (paths: string[] = [], right: string) =>
    paths.filter((path) => !path.startsWith('/dev/')).map((path) => [path, right]);
  const filesystem = Object.fromEntries([
    ...(policy ? all([':slash_tmp', ':tmpdir', ...policy.readable], 'read') : []),
    // A denied path also keeps the user's allow rules from running a command outside.
    ...all(policy?.hidden, 'deny'),
    ...all([clone, join(clone, '.git'), ...(policy?.writable ?? [])], 'write'),
  ]);
  const isOpen = hasNetwork(config);
  // A test can listen on loopback only behind Codex's proxy, which lets no request out.
  const network = { enabled: true, ...(!isOpen && { allow_local_binding: true, domains: {} }) };
  return {
    default_permissions: profile,
    [`permissions.${profile}`]: {
      extends: ownProfile(config) ?? ':read-only',
      filesystem,
      network,
    },
    ...(!isOpen && { 'features.network_proxy': true }),
  };
}

function withoutOwnSandbox(config: Config) {
  const chosen = ownProfile(config);
  if (!chosen) return { default_permissions: ':danger-full-access' };
  throw stoppedByRule(
    'no_sandbox',
    `Codex's sandbox cannot start here, and without it your permission profile "${chosen}" would not hold.`,
    'Get `codex sandbox true` to work, or choose another worker with --worker.',
  );
}

/**
 * Codex reads AGENTS.md and the project's rules only in a trusted folder. The clone is not one if
 * it has a config that the user has not trusted, whose MCP servers would start outside the sandbox.
 */
function trust({ cwd }: Kit, config: Config, { project, clone }: WorkerSetup) {
  const [chosen] = [project, join(sharedGitFolder(project), '..')].flatMap(
    (path) => valueAt(config, ['projects', path, 'trust_level']) ?? [],
  );
  // Compared with a folder that has no files, any config is foreign.
  const places = { project: chosen === 'trusted' ? project : '/dev/null', clone };
  const isTrusted = chosen !== 'untrusted' && !foreignSettings(places, cwd, ['.codex/config.toml']);
  return { projects: { [clone]: { trust_level: isTrusted ? 'trusted' : 'untrusted' } } };
}

/** Codex cannot remove a variable without dropping the user's own list, so it is emptied. */
const commandVariables = (kit: Kit, { commandEnv }: WorkerSetup) =>
  Object.fromEntries(
    Object.entries(commandEnv)
      .filter(([name, value]) => value !== undefined || kit.env[name])
      .map(([name, value = '']) => [`shell_environment_policy.set.${name}`, value]),
  );

const { edit = [], read = [] } = agentOf(host)?.tools ?? {};

async function prepare(kit: Kit, run: WorkerSetup): Promise<HeadlessWorker> {
  const path = findProgram(kit, program) ?? program;
  const trial = await runProcess(kit, path, ['sandbox', '-P', ':workspace', 'true'], {
    timeoutMs: 60_000,
  });
  const canStart = trial.exitCode === 0;
  const isRewritten = run.policy !== undefined && !canStart;
  const own: WorkerHook[] = [
    { id: workerHooks.prompt, event: 'UserPromptSubmit' },
    { id: workerHooks.files, event: 'PreToolUse', matcher: [...edit, ...read].join('|') },
    ...(isRewritten ? [{ id: workerHooks.command, event: 'PreToolUse', matcher: 'Bash' }] : []),
  ];
  const table = Object.entries(hookTable(run, own));
  const hooks = overrides(Object.fromEntries(table.map(([event, it]) => [`hooks.${event}`, it])));
  kit.signal.throwIfAborted();
  const setup = await readSetup(kit, hooks);
  const { config } = setup;
  if (!config) {
    throw silentCodex(
      'Codex did not say which permissions you have set, so they could not be kept.',
    );
  }
  const isSandboxed = canStart && (run.policy ?? ownProfile(config)) !== undefined;
  const server = { ...(await serverSettings(kit)), ...run.server, enabled: true };
  const fixed = [
    ...['exec', '--json', '--disable', 'unbounded_connection_retries', ...hooks],
    // A snapshot of the shell would keep the advisor's keys in a file.
    ...['--disable', 'shell_snapshot'],
    ...overrides({
      'hooks.state': hookStates(kit, setup, run.hookCommand, own.length + run.rows.length),
      approval_policy: 'never',
      ...(isSandboxed ? ownSandbox(config, run.clone, run.policy) : withoutOwnSandbox(config)),
      ...commandVariables(kit, run),
      [`mcp_servers.${installRules.serverName}`]: { ...server, enabled_tools: ['consult'] },
    }),
  ];
  const network = canStart
    ? 'Its commands reach no network, except where your Codex settings allow it.'
    : "Its commands reach the network, because Codex's own sandbox cannot start here.";

  return {
    model: config.model ?? undefined,
    knowsPrices: false,
    account: await readAccount(kit, program),
    mayDo: describeRights(run, network),
    open: (there, options) =>
      processSession(there, options, ({ session, totals, model }) => {
        const reader = readCodexTurn(totals, kit.now);
        let hasEnded = false;
        return {
          program: path,
          args: [
            ...fixed,
            ...overrides(trust(kit, config, run)),
            ...(model ? [`--model=${model}`] : []),
            ...(session ? ['resume', session] : []),
            '-',
          ],
          read(line) {
            reader.read(line, 'stdout');
            hasEnded ||= /^\{"type":"turn\.(completed|failed)"/.test(line);
            return eventsIn(line, model ?? config.model ?? undefined, isRewritten);
          },
          hasEnded: () => hasEnded,
          outcome: reader.turn,
        };
      }),
  };
}

export const headless: HeadlessHost = {
  program,
  projectFiles: ['.codex/config.toml', '.codex/rules', 'AGENTS.override.md'],
  prepare,
};
