// What the hook entry loads once a condition is met.
import { fileURLToPath } from 'node:url';
import { type HookPayload, probeHook } from '@advisor-kit/runtime/adapter';
import { createCliKit, requireAdapter } from './adapters.js';
import { answerHook } from './hooks/answer.js';
import { abortOnSignals } from './signals.js';

const bin = fileURLToPath(new URL('../bin/advisor.js', import.meta.url));

export async function runHook(host: string, id: string, payload: HookPayload): Promise<void> {
  const kit = createCliKit({
    command: [process.execPath, bin],
    signal: abortOnSignals(),
    json: true,
  });
  const { hooks = [] } = await requireAdapter(kit, host);
  const row = [...hooks, probeHook].find((it) => it.id === id);
  if (!row) throw new Error('this version has no such hook');
  const { output, block } = await answerHook(kit, host, row, payload);
  if (output) process.stdout.write(`${JSON.stringify(output)}\n`);
  if (block === undefined) return;
  process.stderr.write(`${block}\n`);
  process.exitCode = 2;
}
