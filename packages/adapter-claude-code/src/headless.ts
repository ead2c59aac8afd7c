// Claude Code as the worker of `advisor run`. The user's settings load as always, and `--settings`
// lays the run's own over them: lists are joined there, so every deny rule stands.

import { join } from 'node:path';
import { stoppedByRule } from '@advisor-kit/core';
import { typeToolCall } from '@advisor-kit/core/agents';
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
import { hookTable } from '@advisor-kit/runtime/agents/launchers';
import { valueAt } from '@advisor-kit/runtime/install/config-data';
import { readConfig } from '@advisor-kit/runtime/install/config-file';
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

/** These would take the worker out of its worktree, or let its work outlast its turn. */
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

/** The user's settings files as they stand in their own checkout, weakest first. */
function readSettings(kit: Kit, project: string) {
  const names = ['settings.json', 'settings.local.json'];
  const paths = [settingsPath(kit), ...names.map((name) => join(project, '.claude', name))];
  return Promise.all(paths.map(async (path) => ({ path, values: await readConfig('json', path) })));
}

type SettingsFiles = Awaited<ReturnType<typeof readSettings>>;

/** A rule about a place in the checkout must hold for that place in the worktree, and an uncommitted rule too. */
function carriedRules(files: SettingsFiles, { project, worktree }: WorkerSetup, home: string) {
  return files.flatMap(({ values }, index) => {
    const rules = ['deny', 'ask'].flatMap((list) => valueAt(values, ['permissions', list]));
    return rules
      .filter((rule) => typeof rule === 'string')
      .map((rule) =>
        index > 0 ? rule.replace(/^(\w+\()\/(?!\/)/, (_, tool) => `${tool}/${worktree}/`) : rule,
      )
      .map((rule) => rule.replace('(~/', () => `(/${home}/`))
      .map((rule) => rule.replace(`(/${project}/`, () => `(/${worktree}/`));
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

async function prepare(kit: Kit, setup: WorkerSetup): Promise<HeadlessWorker> {
  const files = await readSettings(kit, setup.project);
  refuseWithoutHooks(files);
  const obstacle = await sandboxObstacle(kit);
  const sandbox = {
    enabled: true,
    failIfUnavailable: true,
    autoAllowBashIfSandboxed: true,
    allowUnsandboxedCommands: false,
  };
  const settings = {
    disableAllHooks: false,
    hooks: hookTable(setup),
    // The installed plugin would run the guard and the watch a second time.
    enabledPlugins: { [pluginId]: false },
    permissions: {
      allow: ['Bash', `mcp__${serverName}__consult`],
      deny: [...withheldTools, ...carriedRules(files, setup, kit.env.HOME ?? '~')],
    },
    env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1', CLAUDE_CODE_RETRY_WATCHDOG: '0' },
    ...(!obstacle && { sandbox }),
  };
  const server = { ...setup.server, timeout: toolTimeoutSeconds * 1000 };
  const fixed = [
    ...['-p', '--output-format', 'stream-json', '--verbose'],
    ...['--permission-mode', 'acceptEdits', '--permission-prompts', 'none'],
    ...['--mcp-config', JSON.stringify({ mcpServers: { [serverName]: server } })],
    ...['--settings', JSON.stringify(settings)],
  ];

  return {
    knowsPrices: true,
    account: await readAccount(kit, program),
    mayDo: [
      'It edits files in the worktree and runs commands without asking.',
      obstacle
        ? `Claude Code's sandbox cannot start here (${obstacle}), so commands run with all your rights, network included.`
        : "Commands run in Claude Code's sandbox: they write only to the worktree, git's data and temporary files, and reach no network, except where your settings allow more.",
      'Your deny rules hold, and whatever else would ask you is refused.',
    ],
    start({ prompt, session, totals, model, dollars }) {
      const reader = readClaudeTurn(totals, () => new Date());
      const events = eventReader();
      return {
        program: findProgram(kit, program) ?? program,
        args: [
          ...fixed,
          ...(model ? [`--model=${model}`] : []),
          ...(session ? [`--resume=${session}`] : []),
          ...(dollars ? [`--max-budget-usd=${dollars}`] : []),
        ],
        input: prompt,
        read(line) {
          reader.read(line, 'stdout');
          return events(line);
        },
        hasEnded: reader.hasAnswered,
        outcome: reader.turn,
      };
    },
  };
}

export const headless: HeadlessHost = {
  program,
  projectFiles: ['.claude/settings.json', '.claude/settings.local.json', 'CLAUDE.local.md'],
  prepare,
};
