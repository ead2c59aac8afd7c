import { createScratch } from '@advisor-kit/testkit';
import { addHost } from '@advisor-kit/testkit/hosts';
import { startModel } from '@advisor-kit/testkit/models';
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

export const measure: Measure = () => Promise.all(backends.map(firstRequest));
