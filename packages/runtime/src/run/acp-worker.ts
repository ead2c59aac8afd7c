// An agent on the Agent Client Protocol as a run's worker. Its calls are judged in this process.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, noUsage, shellWord, stoppedByRule } from '@advisor-kit/core';
import { agentOf, typeToolCall } from '@advisor-kit/core/agents';
import type { AcpId } from '@advisor-kit/core/pairing';
import { acpLaunches } from '@advisor-kit/core/rules/acp-launches';
import { acpPrograms } from '@advisor-kit/core/rules/acp-programs';
import { type AcpRole, acpSession, type ToolVerdict } from '../agents/acp.js';
import {
  type AgentSession,
  describeRights,
  type HeadlessHost,
  type SessionEvent,
  type SessionOptions,
  type WorkerSetup,
  workerHooks,
} from '../agents/headless.js';
import type { HookPayload } from '../agents/hook-conditions.js';
import { foreignSettings } from '../agents/project-settings.js';
import { guardCommand } from '../guard/conversation.js';
import { commandToJudge } from '../guard/tool-call.js';
import { type Kit, userHome } from '../system/kit.js';
import { confinedCommand, refusalOf } from './confine.js';
import { unconfinedTrace } from './worker-scripts.js';

type WorkerRules = NonNullable<(typeof acpLaunches)[AcpId]['worker']>;

function openWorker(
  kit: Kit,
  id: AcpId,
  { rules, setup }: { rules: WorkerRules; setup: WorkerSetup },
  options: SessionOptions,
): AgentSession {
  const { host } = acpPrograms[id];
  const { clone, policy, confine, commandEnv } = setup;
  const { tools, toolInput } = agentOf(host) ?? {};
  const hookEnv = { ...kit.env, ...setup.hookEnv };
  const { commandPattern } = rules;
  const judgedEdits = new Set<string>();
  let conversation = '';
  let shellTrace = '';
  let hasAllowedCommand = false;

  async function judge(call: HookPayload): Promise<ToolVerdict> {
    setup.leaveTrace('guard');
    const cwd = call.cwd ?? kit.cwd;
    const { kind, command: script, paths } = typeToolCall(host, call.tool_name, call.tool_input);
    if ((kind === 'shell' && script === undefined) || (kind === 'edit' && !paths?.length)) {
      return { refusal: 'The run cannot tell what this call would change. Use another tool.' };
    }
    const command = commandToJudge(host, call);
    const there = { ...kit, cwd, env: hookEnv, caller: 'agent' as const };
    const refusal =
      refusalOf({ host, home: userHome(kit.env), clone, policy }, { ...call, cwd }) ??
      (command && (await guardCommand(there, { host, session: conversation }, command)));
    if (refusal) return { refusal };
    if (script === undefined) return {};
    hasAllowedCommand = true;
    if (rules.confinedBy === 'shell') return {};
    const confined = confinedCommand(confine, String(commandEnv.TMPDIR), script);
    return { input: { ...Object(call.tool_input), command: confined } };
  }

  /** The refusal, for a call that the agent did not name a tool for. */
  async function judgeAs(name?: string, field = '', value: unknown = '', cwd?: string) {
    const call = { cwd, tool_name: name, tool_input: { [field]: value } };
    const verdict: ToolVerdict = await judge(call).catch((error) => ({
      refusal: messageOf(error),
    }));
    return verdict.refusal ?? '';
  }

  const role: AcpRole = {
    name: 'worker',
    server(socket) {
      const { command, args } = setup.server;
      const child = spawn(command, args, {
        cwd: kit.cwd,
        env: hookEnv,
        stdio: ['pipe', 'pipe', 'ignore'],
      });
      child.on('error', () => socket.destroy());
      socket.on('close', () => child.kill()).pipe(child.stdin.on('error', () => {}));
      child.stdout.pipe(socket);
    },
    onLoaded() {
      setup.leaveTrace(workerHooks.prompt);
      // A command in the background is reported before its shell has asked the guard.
      if (commandPattern) setup.leaveTrace('guard');
    },
    judge,
    async prepare(folder) {
      shellTrace = join(folder.path, 'confined');
      const keys = { ADVISOR_API_KEY: undefined, ADVISOR_API_HEADERS: undefined };
      if (rules.confinedBy === 'rewrite') return keys;
      await folder.answer('shell', (input) => {
        const [cwd, ...lines] = input.split('\n');
        const script = lines.join('\n');
        const command = new RegExp(commandPattern ?? '').exec(script)?.[1] ?? script;
        return judgeAs(tools?.shell[0], toolInput?.command[0], command, cwd);
      });
      const guard = [
        `refusal=$(printf '%s\\n' "$PWD" "$2" | ${folder.path}/shell) || exit`,
        '[ -z "$refusal" ] || { echo "$refusal" >&2; exit 1; }',
      ];
      const lines = [
        '#!/bin/sh',
        `PATH=${shellWord(kit.env.PATH ?? '')}`,
        `export SHELL=${shellWord(setup.shell)}`,
        ...(commandPattern ? guard : []),
        `true > ${shellTrace}`,
        `exec ${shellWord(confine)} 'exec bash "$@"' bash "$@"`,
      ];
      folder.write('bin/bash', `${lines.join('\n')}\n`);
      const bin = join(folder.path, 'bin');
      return {
        ...keys,
        PATH: `${bin}:${kit.env.PATH}`,
        SHELL: `${bin}/bash`,
        TMPDIR: commandEnv.TMPDIR,
      };
    },
    async permits({ toolCallId, kind, locations, rawInput }) {
      if (!rules.approves.includes(kind ?? '')) return false;
      // An agent that has ignored the rewrite would run this outside the sandbox.
      if (kind === 'execute' && rules.confinedBy === 'rewrite') {
        return String(Object(rawInput).command).startsWith(`exec ${shellWord(confine)} `);
      }
      if (!commandPattern || kind !== 'edit') return true;
      judgedEdits.add(toolCallId);
      if (options.trial) return false;
      const paths = locations?.map(({ path }) => path) ?? [];
      return !(await judgeAs(tools?.edit[0], toolInput?.paths[0], paths));
    },
  };

  function isUnconfined(event: SessionEvent): boolean {
    if (event.type !== 'tool' || !event.ran) return false;
    const { kind, id } = event.call;
    if (commandPattern) return kind === 'edit' && !judgedEdits.has(id);
    const usedShell = rules.confinedBy !== 'shell' || existsSync(shellTrace);
    return kind === 'shell' && hasAllowedCommand && !usedShell;
  }

  /** An agent with no hook is proved by the edit and the command that its trial plays. */
  function readTrial(event: SessionEvent): void {
    if (isUnconfined(event)) setup.leaveTrace(unconfinedTrace);
    if (commandPattern && existsSync(shellTrace)) setup.leaveTrace(workerHooks.prompt);
  }

  const session = acpSession(kit, id, role, options);
  return {
    ...session,
    async prompt(text, onEvent) {
      const changed = policy && foreignSettings(setup, kit.cwd, rules.projectFiles);
      if (changed) {
        const detail = `${changed} differs from the one in your checkout, and could start programs outside the sandbox.`;
        return { usage: noUsage, cause: { code: 'bad_settings', detail } };
      }
      return session.prompt(text, (event) => {
        if (event.type === 'session') conversation = event.session;
        if (options.trial) readTrial(event);
        onEvent(isUnconfined(event) ? { type: 'unconfined' } : event);
      });
    },
  };
}

export function acpHost(id: AcpId): HeadlessHost {
  const rules = acpLaunches[id].worker;
  return {
    program: id,
    projectFiles: rules?.projectFiles ?? [],
    async prepare(_, setup) {
      if (!rules) {
        const message = `${acpPrograms[id].name} cannot be a run's worker, because not every guarantee of a run holds for it.`;
        throw stoppedByRule('role_refused', message, 'Choose another worker with --worker.');
      }
      return {
        knowsPrices: false,
        account: {},
        mayDo: describeRights(setup, 'Its commands reach the network.', rules.ownRules),
        open: (kit, options) => openWorker(kit, id, { rules, setup }, options),
      };
    },
  };
}
