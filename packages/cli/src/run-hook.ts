// What the hook entry loads once a condition is met.

import { plainText } from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import type { Kit } from '@advisor-kit/runtime';
import type { HookPayload } from '@advisor-kit/runtime/agents/hook-conditions';
import type { HookResult, HookRow } from '@advisor-kit/runtime/agents/hooks';
import { probeHook } from '@advisor-kit/runtime/agents/launchers';
import { requireAdapter } from '@advisor-kit/runtime/agents/registry';
import { explain } from '@advisor-kit/runtime/system/explain';

const text = (value: unknown) => (typeof value === 'string' && value ? value : undefined);

function workerOf(host: string, payload: HookPayload): Kit['worker'] {
  return {
    host,
    family: agentOf(host)?.family,
    session: text(payload.session_id),
    model: text(payload.model),
    effort: text((payload.effort as { level?: unknown } | undefined)?.level),
  };
}

async function failure(kit: Kit, row: HookRow, error: unknown): Promise<HookResult> {
  const { code, message, remedy } = explain(error, kit);
  const report = `The advisor-kit hook ${row.id} failed. ${message} ${remedy}`;
  const { record } = await import('@advisor-kit/runtime/system/journal');
  const run = kit.worker.session;
  await record(kit, { mode: 'install', event: 'hook_failed', run, text: report, data: { code } });
  if (row.failClosed) return { block: report };
  kit.warn(report);
  return {};
}

/** Runs the row's handler. Its warnings, and its failure, reach the user as a `systemMessage`. */
export async function answerHook(
  base: Kit,
  host: string,
  row: HookRow,
  payload: HookPayload,
): Promise<HookResult> {
  const warnings: string[] = [];
  const kit: Kit = {
    ...base,
    caller: 'agent',
    cwd: text(payload.cwd) ?? base.cwd,
    worker: workerOf(host, payload),
    warn: (warning) => warnings.push(warning),
  };
  const result = await row
    .load()
    .then((handler) => handler(payload, kit))
    .catch((error: unknown) => failure(kit, row, error));
  if (warnings.length === 0) return result ?? {};
  const lines = [text(result?.output?.systemMessage) ?? [], warnings].flat();
  return { ...result, output: { ...result?.output, systemMessage: plainText(lines.join('\n')) } };
}

export async function runHook(
  kit: Kit,
  host: string,
  id: string,
  payload: HookPayload,
): Promise<void> {
  const { hooks = [] } = await requireAdapter(kit, host);
  const row = [...hooks, probeHook].find((it) => it.id === id);
  if (!row) throw new Error('this version has no such hook');
  const { output, block } = await answerHook(kit, host, row, payload);
  if (output) process.stdout.write(`${JSON.stringify(output)}\n`);
  if (block === undefined) return;
  process.stderr.write(`${block}\n`);
  process.exitCode = 2;
}
