import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { advisorBin, createScratch, type Scratch, writeFiles } from '@advisor-kit/testkit';
import { type Figure, type Measure, median, millisecondsOf } from '../figure.js';

const count = 100_000;
const perSegment = 10_000;
const reason = 'The diff covers the task, and the worker ran the tests that go with it.';
const kinds = [
  { event: 'turn', text: reason, data: { turn: 't1', startedBy: 'kit', ending: 'finished' } },
  { event: 'call', text: 'sage · 9 s', data: { model: 'sage', inputTokens: 9000, costUsd: 0.05 } },
  { event: 'decision', text: reason, data: { action: 'answer', reason, text: reason } },
  { event: 'message_delivered', text: reason, data: { message: 'm1', text: reason } },
  { event: 'hold', text: reason, data: { cause: 'advisor', reason } },
];

/** The worst case: every entry is of this project and of the last few hours. */
function fillJournal({ advisorHome, project }: Scratch): void {
  const start = Date.now() - count * 200;
  const line = (index: number) => {
    const at = new Date(start + index * 200);
    const entry = { version: 1, at, mode: 'lead', run: 'lead-1', ...kinds[index % kinds.length] };
    return `${JSON.stringify({ ...entry, project })}\n`;
  };
  for (let segment = 0; segment < count / perSegment; segment++) {
    const lines = Array.from({ length: perSegment }, (_, at) => line(segment * perSegment + at));
    const name = `${String(segment + 1).padStart(6, '0')}.jsonl`;
    writeFiles(join(advisorHome, 'journal'), { [name]: lines.join('') });
  }
}

function timeOf({ env, project: cwd }: Scratch, args: string[], expected: string): number {
  const run = () => {
    const { stdout, stderr } = spawnSync(process.execPath, [advisorBin, ...args], { env, cwd });
    if (!stdout.includes(expected)) throw new Error(`advisor ${args.join(' ')}: ${stderr}`);
  };
  return median(Array.from({ length: 5 }, () => millisecondsOf(run)));
}

const commands: [args: string, expected: string, target: number][] = [
  ['log', 'lead decision', 300],
  ['log --mode review', 'no such entries', 1000],
  ['report', '19,960 earlier', 2000],
  ['report --format html', '19,000 earlier', 2000],
];

export const measure: Measure = async () => {
  const scratch = createScratch();
  try {
    fillJournal(scratch);
    return commands.map(
      ([args, expected, target]): Figure => ({
        name: `advisor ${args}, 100,000 entries`,
        value: timeOf(scratch, args.split(' '), expected),
        unit: 'ms',
        target,
      }),
    );
  } finally {
    scratch.remove();
  }
};
