// Only Codex can say which hooks it trusts and which agent files it has thrown out.

import { failed, oneLine } from '@advisor-kit/core';
import { withoutAgentMarks } from '@advisor-kit/core/launch';
import type { Kit } from '@advisor-kit/runtime';
import { parseAs } from '@advisor-kit/runtime/agents/host-files';
import { hookCommand } from '@advisor-kit/runtime/agents/launchers';
import { findProgram, runProcess } from '@advisor-kit/runtime/system/process';
import * as z from 'zod';
import { host } from './paths.js';

const timeoutMs = 60_000;
const args = ['app-server', '--disable', 'plugins', '--disable', 'apps'];

const hook = z.object({
  key: z.string().catch(''),
  currentHash: z.string().catch(''),
  command: z.string().nullish(),
  enabled: z.boolean(),
  trustStatus: z.string(),
});
const listing = z.object({
  id: z.literal(2),
  result: z.object({
    data: z.array(z.object({ hooks: z.array(hook), warnings: z.array(z.string()).catch([]) })),
  }),
});
const text = z.string().nullish();
const settings = z.object({
  id: z.literal(3),
  result: z.object({
    config: z.object({
      model: text,
      default_permissions: text,
      permissions: z.unknown().optional(),
      projects: z.unknown().optional(),
      sandbox_workspace_write: z.unknown().optional(),
    }),
  }),
});
const warning = z.object({
  method: z.literal('configWarning'),
  params: z.object({ summary: z.string() }),
});

export type HookState = 'trusted' | 'untrusted' | 'disabled' | 'absent';

export interface CodexView {
  hookState(id: string): HookState;
  warnings: string[];
}

const anyMessage = z.looseObject({});

export const silentCodex = (message: string) =>
  failed(
    'codex_silent',
    message,
    'Check that `codex` starts in your own terminal, and is up to date.',
  );

async function queryAppServer(kit: Kit, program: string, overrides: readonly string[]) {
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'advisor-kit', version: '1' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [kit.cwd] } },
    { id: 3, method: 'config/read', params: { cwd: kit.cwd } },
  ];
  const answered = new AbortController();
  const signal = AbortSignal.any([kit.signal, answered.signal]);
  const messages: unknown[] = [];
  const awaited = new Set<unknown>([2, 3]);
  const { stderr } = await runProcess(
    { ...kit, signal, env: withoutAgentMarks(kit.env) },
    program,
    [...args, ...overrides],
    {
      timeoutMs,
      input: requests.map((request) => `${JSON.stringify(request)}\n`).join(''),
      keepInputOpen: true,
      onLine(line) {
        const message = parseAs(anyMessage, line);
        messages.push(message);
        if (awaited.delete(message?.id) && awaited.size === 0) answered.abort();
      },
    },
  );
  return { messages, complaint: oneLine(stderr.trim().split('\n').at(-1) ?? '', 300) };
}

/** What Codex would load in `kit.cwd`, given these arguments. Calls no model. */
export async function readSetup(kit: Kit, overrides: readonly string[] = []) {
  const program = findProgram(kit, 'codex');
  if (!program) throw failed('not_installed', 'codex is not on PATH.', 'Add its folder to PATH.');
  const { messages, complaint } = await queryAppServer(kit, program, overrides);
  const [answer] = messages.flatMap((message) => listing.safeParse(message).data ?? []);
  if (!answer) throw silentCodex(`Codex did not list its hooks. ${complaint}`.trim());
  const [read] = messages.flatMap((message) => settings.safeParse(message).data ?? []);
  return {
    hooks: answer.result.data.flatMap((it) => it.hooks),
    config: read?.result.config,
    warnings: [
      ...messages.flatMap((it) => warning.safeParse(it).data?.params.summary ?? []),
      ...answer.result.data.flatMap((it) => it.warnings),
    ],
  };
}

export type CodexSetup = Awaited<ReturnType<typeof readSetup>>;

export async function askCodex(kit: Kit): Promise<CodexView> {
  const { hooks, warnings } = await readSetup(kit);
  const launcher = hookCommand(kit, host);
  return {
    warnings,
    hookState(id) {
      const found = hooks.find(({ command }) => command === `${launcher} ${id}`);
      if (!found) return 'absent';
      if (!found.enabled) return 'disabled';
      return found.trustStatus === 'trusted' ? 'trusted' : 'untrusted';
    },
  };
}
