// Only Codex can say which hooks it trusts and which agent files it has thrown out.
import { failed, oneLine } from '@advisor-kit/core';
import { withoutAgentMarks } from '@advisor-kit/core/launch';
import type { Kit } from '@advisor-kit/runtime';
import { launcherPath, shellQuote } from '@advisor-kit/runtime/adapter';
import { findProgram, runProcess } from '@advisor-kit/runtime/process';
import * as z from 'zod';
import { host } from './places.js';

const timeoutMs = 60_000;
const args = ['app-server', '--disable', 'plugins', '--disable', 'apps'];

const hook = z.object({
  command: z.string().nullish(),
  enabled: z.boolean(),
  trustStatus: z.string(),
});
const listing = z.object({
  id: z.literal(2),
  result: z.object({ data: z.array(z.object({ hooks: z.array(hook) })) }),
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

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

async function converse(kit: Kit, program: string) {
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'advisor-kit', version: '1' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [kit.cwd] } },
  ];
  const answered = new AbortController();
  const signal = AbortSignal.any([kit.signal, answered.signal]);
  const messages: unknown[] = [];
  const { stderr } = await runProcess(
    { ...kit, signal, env: withoutAgentMarks(kit.env) },
    program,
    args,
    {
      timeoutMs,
      input: requests.map((request) => `${JSON.stringify(request)}\n`).join(''),
      keepInputOpen: true,
      onLine(line) {
        const message = parseLine(line) as { id?: unknown } | undefined;
        messages.push(message);
        if (message?.id === 2) answered.abort();
      },
    },
  );
  return { messages, complaint: oneLine(stderr.trim().split('\n').at(-1) ?? '', 300) };
}

/** Calls no model. */
export async function askCodex(kit: Kit): Promise<CodexView> {
  const program = findProgram(kit, 'codex');
  if (!program) throw failed('not_installed', 'codex is not on PATH.', 'Add its folder to PATH.');
  const { messages, complaint } = await converse(kit, program);
  const [answer] = messages.flatMap((message) => listing.safeParse(message).data ?? []);
  if (!answer) {
    throw failed(
      'codex_silent',
      `Codex did not list its hooks. ${complaint}`.trim(),
      'Check that `codex` starts in your own terminal, and is up to date.',
    );
  }
  const hooks = answer.result.data.flatMap((it) => it.hooks);
  const launcher = shellQuote(launcherPath(kit, host, 'hook'));
  return {
    warnings: messages.flatMap((it) => warning.safeParse(it).data?.params.summary ?? []),
    hookState(id) {
      const found = hooks.find(({ command }) => command === `${launcher} ${id}`);
      if (!found) return 'absent';
      if (!found.enabled) return 'disabled';
      return found.trustStatus === 'trusted' ? 'trusted' : 'untrusted';
    },
  };
}
