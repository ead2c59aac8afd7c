import { createScratch } from '@advisor-kit/testkit';
import { addHost } from '@advisor-kit/testkit/hosts';
import { eachTurn, startModel } from '@advisor-kit/testkit/models';
import type { Figure, Measure } from '../figure.js';

const question = 'Is this migration reversible?';
const backends = [
  { via: 'claude', plainArgs: ['-p'], target: 10 },
  { via: 'codex', plainArgs: ['exec', '-'], target: 20 },
] as const;

async function firstRequest({
  via,
  plainArgs,
  target,
}: (typeof backends)[number]): Promise<Figure> {
  const scratch = createScratch();
  const model = await startModel();
  async function kilobytesOf(run: PromiseLike<{ failed: boolean; stderr: string }>) {
    const earlier = model.requests.length;
    const { failed, stderr } = await run;
    const request = model.requests[earlier];
    if (failed || !request) throw new Error(`${via} made no request: ${stderr}`);
    return request.bytes / 1000;
  }
  try {
    await addHost(scratch, via, model);
    const value = await kilobytesOf(scratch.advisor(['consult', question, '--via', via]));
    const plain = await kilobytesOf(scratch.run(via, [...plainArgs], { input: question }));
    const baseline = { value: plain, source: `plain ${via}, same run` };
    return { name: `first request through ${via}`, value, unit: 'KB', target, baseline };
  } finally {
    await model.close();
    scratch.remove();
  }
}

/** From one request to the next, so the first use also pays for the snapshot of the work tree. */
async function firstSearch(): Promise<Figure> {
  const files = Array.from({ length: 2000 }, (_, n) => [
    `src/${n}.ts`,
    `export const n${n} = 1;\n`,
  ]);
  const scratch = createScratch(Object.fromEntries(files));
  const grep = { calls: [{ name: 'grep', input: { pattern: 'const n19. ' } }] };
  const model = await startModel(eachTurn(grep, 'Yes.'));
  try {
    await scratch.advisor(['consult', question, '--base-url', model.baseUrl, '--model', 'm']);
    const [before, after] = model.requests;
    if (!before || !after?.toolResults[0]?.includes('n199')) throw new Error('Nothing was found.');
    const name = "an advisor's first grep, with ten hits in 2,000 files";
    return { name, value: after.at - before.at, unit: 'ms' };
  } finally {
    await model.close();
    scratch.remove();
  }
}

export const measure: Measure = async () => [
  ...(await Promise.all(backends.map(firstRequest))),
  await firstSearch(),
];
