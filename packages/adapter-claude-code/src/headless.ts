// Claude Code as the worker of `advisor run`. The user's settings load as always, and `--settings`
// lays the run's own over them: lists are joined there, so every deny rule stands.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stoppedByRule } from '@advisor-kit/core';
import { agentOf, typeToolCall } from '@advisor-kit/core/agents';
import { installRules } from '@advisor-kit/core/rules/install';
import type { Kit } from '@advisor-kit/runtime';
import { readAccount } from '@advisor-kit/runtime/advisor/vendors';
import {
  describeRights,
  type HeadlessEvent,
  type HeadlessHost,
  type HeadlessWorker,
  type WorkerHook,
  type WorkerSetup,
  workerHooks,
} from '@advisor-kit/runtime/agents/headless';
import { parseAs } from '@advisor-kit/runtime/agents/host-files';
import { hookTable } from '@advisor-kit/runtime/agents/launchers';
import { processSession } from '@advisor-kit/runtime/agents/process-session';
import { foreignSettings } from '@advisor-kit/runtime/agents/project-settings';
import { valueAt } from '@advisor-kit/runtime/install/config-data';
import { readConfig } from '@advisor-kit/runtime/install/config-file';
import type { Policy } from '@advisor-kit/runtime/system/confinement';
import { findProgram, runProcess } from '@advisor-kit/runtime/system/process';
import * as z from 'zod';
import { host, pluginId, settingsPath } from './paths.js';
import { readClaudeTurn } from './turn-reader.js';

const text = z.string().optional();
const block = z.object({
  type: z.string(),
  id: text,
  name: text,
  input: z.unknown().optional(),
  tool_use_id: text,
  content: z.union([z.string(), z.array(z.object({ text }))]).optional(),
  is_error: z.boolean().optional(),
});
const row = z.object({
  subtype: text,
  session_id: text,
  model: text,
  message: z.object({ content: z.array(block) }).optional(),
  rate_limit_info: z.object({ isUsingOverage: z.boolean().optional() }).optional(),
});

type Call = Extract<HeadlessEvent, { type: 'tool' }>['call'];

/** Reads what `claude -p --output-format stream-json` says of a worker's tools, session and plan. */
function eventReader(): (line: string) => HeadlessEvent[] {
  const running = new Map<string, Call>();

  function toolEvents(part: z.infer<typeof block>): HeadlessEvent[] {
    const { type, id = '', name = '', input, content = '' } = part;
    if (type === 'tool_use') {
      const typed = typeToolCall(host, name, input);
      const shown = typed.command ?? JSON.stringify(input);
      const call = { id, name, ...typed, input: shown, result: '' };
      running.set(id, call);
      return [{ type: 'tool', call, ran: false }];
    }
    const call = running.get(part.tool_use_id ?? '');
    if (!call) return [];
    running.delete(call.id);
    const result = typeof content === 'string' ? content : content.map((it) => it.text).join('\n');
    return [
      { type: 'tool', call: { ...call, result, failed: part.is_error }, ran: !part.is_error },
    ];
  }

  return (line) => {
    const { subtype, session_id, model, message, rate_limit_info } = parseAs(row, line) ?? {};
    if (subtype === 'init' && session_id) return [{ type: 'session', session: session_id, model }];
    if (subtype === 'error_max_budget_usd') return [{ type: 'over_budget' }];
    if (rate_limit_info?.isUsingOverage) return [{ type: 'overage' }];
    return message?.content.flatMap(toolEvents) ?? [];
  };
}

const program = 'claude';
const { serverName, toolTimeoutSeconds } = installRules;

/** These would take the worker out of its clone, or let its work outlast its turn. */
const withheldTools = ['EnterWorktree', 'ExitWorktree', 'CronCreate', 'ScheduleWakeup', 'Monitor'];

/** Why the sandbox cannot start. Claude Code itself only looks whether its programs are there. */
async function sandboxObstacle(kit: Kit): Promise<string | undefined> {
  if (process.platform === 'darwin') return undefined;
  const bwrap = findProgram(kit, 'bwrap');
  if (!bwrap || !findProgram(kit, 'socat')) return 'it needs bubblewrap and socat';
  const args = ['--ro-bind', '/', '/', '--unshare-net', '--unshare-pid', '--proc', '/proc', 'true'];
  const { exitCode } = await runProcess(kit, bwrap, args, { timeoutMs: 30_000 });
  return exitCode === 0 ? undefined : 'bubblewrap may not make namespaces';
}

const projectSettings = ['.claude/settings.json', '.claude/settings.local.json'];

/** The user's settings files as they stand in their own checkout, weakest first. */
function readSettings(kit: Kit, project: string) {
  const paths = [settingsPath(kit), ...projectSettings.map((name) => join(project, name))];
  return Promise.all(paths.map(async (path) => ({ path, values: await readConfig('json', path) })));
}

type SettingsFiles = Awaited<ReturnType<typeof readSettings>>;

/** A rule about a place in the checkout must hold for that place in the clone, and an uncommitted rule too. */
function carriedRules(files: SettingsFiles, { project, clone }: WorkerSetup, home: string) {
  return files.flatMap(({ values }, index) => {
    const rules = ['deny', 'ask'].flatMap((list) => valueAt(values, ['permissions', list]));
    return rules
      .filter((rule) => typeof rule === 'string')
      .map((rule) =>
        index > 0 ? rule.replace(/^(\w+\()\/(?!\/)/, (_, tool) => `${tool}/${clone}/`) : rule,
      )
      .map((rule) => rule.replace('(~/', () => `(/${home}/`))
      .map((rule) => rule.replace(`(/${project}/`, () => `(/${clone}/`));
  });
}

function refuseWithoutHooks(files: SettingsFiles): void {
  const decisive = files.findLast(
    ({ values }) => valueAt(values, ['disableAllHooks']) !== undefined,
  );
  if (valueAt(decisive?.values, ['disableAllHooks']) !== true) return;
  throw stoppedByRule(
    'no_guard',
    'Your settings switch off all hooks in Claude Code, and a run does not start without its guard.',
    `Remove disableAllHooks from ${decisive?.path}.`,
  );
}

/** The keys that could start a program outside the sandbox, as `env` and `apiKeyHelper` can. */
function unconfinedKeys(path: string): unknown {
  try {
    const { permissions, hooks, ...rest } = JSON.parse(readFileSync(path, 'utf8'));
    return Object.keys(rest).length > 0 ? rest : undefined;
  } catch {
    // Claude Code does not load such a file either.
    return undefined;
  }
}

const { edit = [], read = [], agent = [] } = agentOf(host)?.tools ?? {};
const ownHooks: WorkerHook[] = [
  { id: workerHooks.prompt, event: 'UserPromptSubmit' },
  { id: workerHooks.files, event: 'PreToolUse', matcher: [...edit, ...read, ...agent].join('|') },
  // A settings file that the worker writes would be loaded in the middle of its turn.
  { id: workerHooks.refuse, event: 'ConfigChange', matcher: 'project_settings|local_settings' },
];

/** Claude Code's own sandbox closes the network. On Linux the run's starts inside it. */
const ownSandbox = ({ writable, readable, hidden }: Policy, confine: string) => ({
  enabled: true,
  failIfUnavailable: true,
  autoAllowBashIfSandboxed: true,
  allowUnsandboxedCommands: false,
  network: { allowLocalBinding: true },
  filesystem: {
    allowWrite: writable.filter((path) => !path.startsWith('/dev/')),
    ...(process.platform === 'darwin' && {
      denyRead: hidden,
      allowRead: [...writable, ...readable, confine],
    }),
  },
});

async function prepare(kit: Kit, setup: WorkerSetup): Promise<HeadlessWorker> {
  const { policy, confine, shell, commandEnv } = setup;
  const files = await readSettings(kit, setup.project);
  refuseWithoutHooks(files);
  const obstacle = policy && (await sandboxObstacle(kit));
  const settings = {
    disableAllHooks: false,
    hooks: hookTable(setup, ownHooks),
    // The installed plugin would run the guard and the watch a second time.
    enabledPlugins: { [pluginId]: false },
    permissions: {
      allow: ['Bash', `mcp__${serverName}__consult`],
      deny: [...withheldTools, ...carriedRules(files, setup, kit.env.HOME ?? '~')],
    },
    env: {
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      CLAUDE_CODE_RETRY_WATCHDOG: '0',
      // Every command, hook and MCP server starts through the prefix.
      CLAUDE_CODE_SHELL_PREFIX: confine,
      CLAUDE_CODE_SHELL: shell,
      // The prefix changes this, which is how the kit's hooks see that it is in use.
      ADVISOR_KIT_CONFINED: 'no',
    },
    ...(policy && !obstacle && { sandbox: ownSandbox(policy, confine) }),
  };
  const server = { ...setup.server, timeout: toolTimeoutSeconds * 1000 };
  const fixed = [
    ...['-p', '--output-format', 'stream-json', '--verbose'],
    ...['--permission-mode', 'acceptEdits', '--permission-prompts', 'none'],
    ...['--mcp-config', JSON.stringify({ mcpServers: { [serverName]: server } })],
    ...['--settings', JSON.stringify(settings)],
  ];
  const network = obstacle
    ? `Its commands reach the network, because Claude Code's own sandbox cannot start here (${obstacle}).`
    : 'Its commands reach no network, except where your Claude Code settings allow it.';

  return {
    knowsPrices: true,
    account: await readAccount(kit, program),
    mayDo: describeRights(setup, network),
    open: (there, options) =>
      processSession(there, options, ({ session, totals, model, dollars }) => {
        const reader = readClaudeTurn(totals, () => new Date());
        const events = eventReader();
        return {
          program: findProgram(kit, program) ?? program,
          args: [
            ...fixed,
            ...(foreignSettings(setup, kit.cwd, projectSettings, unconfinedKeys)
              ? ['--setting-sources', 'user']
              : []),
            ...(model ? [`--model=${model}`] : []),
            ...(session ? [`--resume=${session}`] : []),
            ...(dollars ? [`--max-budget-usd=${dollars}`] : []),
          ],
          env: { TMPDIR: commandEnv.TMPDIR, CLAUDE_CODE_TMPDIR: commandEnv.TMPDIR },
          read(line) {
            reader.read(line, 'stdout');
            return events(line);
          },
          hasEnded: reader.hasAnswered,
          outcome: reader.turn,
        };
      }),
  };
}

export const headless: HeadlessHost = {
  program,
  projectFiles: [...projectSettings, 'CLAUDE.local.md'],
  prepare,
};
