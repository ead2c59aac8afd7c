import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { readLastTurn } from '@advisor-kit/runtime/agents/transcripts';
import { loadAdapter, type Scratch } from '@advisor-kit/testkit';
import { addClaude, addCodex, trustCodexHooks } from '@advisor-kit/testkit/hosts';
import { byRole, inOrder, mcpStep, startModel } from '@advisor-kit/testkit/models';
import { type Figure, type Measure, median } from '../figure.js';
import { inScratch } from '../scratch.js';

const workers = [
  { host: 'claude-code', server: 'plugin_advisor-kit_advisor-kit', command: ['claude', '-p'] },
  { host: 'codex', server: 'advisor-kit', command: ['codex', 'exec', '-'] },
];

/** Both real programs: one works, and the other is started as its advisor. */
async function turnEndToRequest(scratch: Scratch, worker: (typeof workers)[number]) {
  const answers = ['a', 'b', 'c', 'd'].map((it) => ({ action: 'answer', text: `Use ${it}.` }));
  const verdicts = [...answers, { action: 'hold' }];
  const model = await startModel(
    byRole({
      worker: inOrder(mcpStep(worker.server, 'lead_start', { goal: 'Go on' }), 'Which one?'),
      advisor: inOrder(...verdicts.map((it) => JSON.stringify({ ...it, reason: 'Scripted.' }))),
    }),
  );
  try {
    const permissions = { allow: [`mcp__${worker.server}`] };
    await addClaude(scratch, model, { settings: { permissions } });
    await addCodex(scratch, model);
    await scratch.advisor(['install', worker.host, '--yes']);
    if (worker.host === 'codex') await trustCodexHooks(scratch);
    const [program = '', ...args] = worker.command;
    await scratch.run(program, args, { input: 'Lead this' });
  } finally {
    await model.close();
  }
  const delays = model.requests.flatMap(({ fromAdvisor, at }, index) => {
    const before = model.requests[index - 1];
    return fromAdvisor && before && !before.fromAdvisor ? [at - before.at] : [];
  });
  if (delays.length !== verdicts.length) throw new Error(`${worker.host} was not led.`);
  const name = `${worker.host} turn end to advisor request, by hook`;
  return { name, value: median(delays) / 1000, unit: 's', target: 1.5 };
}

async function transcriptRatio({ root }: Scratch): Promise<Figure> {
  const turn = [
    { type: 'user', uuid: 'u', message: { content: 'Go on. '.repeat(100) } },
    { type: 'assistant', uuid: 'a', message: { content: 'Done. '.repeat(3000) } },
  ];
  const rows = turn.map((row) => `${JSON.stringify(row)}\n`).join('');
  const write = (name: string, bytes: number) => {
    appendFileSync(join(root, name), rows.repeat(Math.ceil(bytes / rows.length)));
    return join(root, name);
  };
  const [small, large] = [write('small', 300_000), write('large', 80_000_000)];
  const transcripts = await (await loadAdapter('claude-code')).transcripts();
  async function time(path: string) {
    const started = performance.now();
    if (!(await readLastTurn(transcripts, path))) throw new Error(`${path} holds no turn.`);
    return performance.now() - started;
  }
  const ratios: number[] = [];
  while (ratios.length < 201) ratios.push((await time(large)) / (await time(small)));
  const name = 'last turn of an 80 MB transcript';
  return { name, value: median(ratios), unit: '× a 300 kB one', target: 1.2 };
}

export const measure: Measure = async () => {
  const figures = [await inScratch(transcriptRatio)];
  for (const worker of workers) {
    figures.push(await inScratch((scratch) => turnEndToRequest(scratch, worker)));
  }
  return figures;
};
