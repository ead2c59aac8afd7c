import { type Scratch, waitFor } from '@advisor-kit/testkit';
import { startStubHermes } from '@advisor-kit/testkit/hosts';
import { type Figure, type Measure, median } from '../figure.js';
import { inScratch } from '../scratch.js';

const source = 'hermes-advisor-plugin †';

/** Earlier turns with many small tool results, which cost the most to walk through. */
function historyOf(bytes: number): object[] {
  const call = { id: 'c', function: { name: 'terminal', arguments: '{"command":"make"}' } };
  const turn = [
    { role: 'user', content: 'An earlier task' },
    { role: 'assistant', content: '', tool_calls: [call] },
    { role: 'tool', tool_call_id: 'c', content: 'ok '.repeat(150) },
    { role: 'assistant', content: 'Done.' },
  ];
  return Array(Math.ceil(bytes / JSON.stringify(turn).length))
    .fill(turn)
    .flat();
}

async function measureIn(scratch: Scratch): Promise<Figure[]> {
  const hermes = await startStubHermes(scratch);
  async function reviewedTurn(history: object[]) {
    const next = hermes.calls.length;
    const { hookMs } = await hermes.turn({ history, user_message: 'The same last turn' });
    const { prompt } = await waitFor(() => hermes.calls[next]);
    return { slowestHook: Math.max(...hookMs), promptLength: prompt.length as number };
  }

  const short = await reviewedTurn(historyOf(20_000));
  const long = [];
  for (let round = 0; round < 21; round++) long.push(await reviewedTurn(historyOf(2_000_000)));
  const promptLength = Math.max(...long.map((turn) => turn.promptLength));
  const exiting = performance.now();
  await hermes.exit();

  return [
    {
      name: "a turn's slowest Hermes hook, 2 MB of history",
      value: median(long.map((turn) => turn.slowestHook)),
      unit: 'ms',
      target: 1,
      baseline: { value: 0.11, source },
    },
    {
      name: 'review prompt, 2 MB of history against 20 KB',
      value: promptLength / short.promptLength,
      unit: '×',
      target: 1.2,
    },
    {
      name: 'review prompt for a short turn, 2 MB of history',
      value: promptLength,
      unit: 'characters',
      target: 2000,
      baseline: { value: 273_170, source },
    },
    {
      name: "the plugin's share of Hermes's exit",
      value: performance.now() - exiting,
      unit: 'ms',
      target: 1000,
    },
  ];
}

export const measure: Measure = () => inScratch(measureIn);
