// `pnpm demo [claude|codex]`
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { hostCache, pinnedPrograms } from '@advisor-kit/testkit/hosts';
import { type Program, type Stage, setStage, workers } from './stage.js';

const usage = 'Usage: pnpm demo [claude|codex]';
const isWatched = Boolean(process.stdin.isTTY && process.stdout.isTTY);
const readingMs = 6000;
const longestMs = 300_000;
// Leaves the alternate screen, and turns off the mouse, focus and paste reports.
const restoreScreen = '\x1b[?1049l\x1b[?1000;1002;1003;1004;1006;2004l\x1b[<u\x1b[?25h\x1b[J';

const introduction = (program: Program) => `
The real ${workers[program].name} ${pinnedPrograms[program].version} is led through three tasks.
Both models are SCRIPTED: this shows the mechanics, not the quality of any advice.

It needs no key or log-in, and runs in a temporary home that is then removed.
It needs git, and on first use npm, to put ${workers[program].name} (a few hundred MB) in
${hostCache}.

Watch the advisor answer a question, and a check catch a false "done".
${isWatched ? 'Type nothing: it closes by itself.' : 'There is no terminal, so the worker runs headless.'}
`;

async function watch({ scratch, leadState }: Stage, program: Program, signal: AbortSignal) {
  const { TERM = 'xterm-256color', COLORTERM } = process.env;
  const worker = spawn(program, workers[program][isWatched ? 'interactive' : 'headless'], {
    cwd: scratch.project,
    env: { ...scratch.env, TERM, COLORTERM },
    stdio: isWatched ? 'inherit' : 'ignore',
    timeout: longestMs,
  });
  let isRunning = true;
  const exited = once(worker, 'exit').finally(() => {
    isRunning = false;
  });
  const pause = (ms: number) => Promise.race([exited, sleep(ms, 0, { ref: false })]);
  while (isRunning && !signal.aborted && (await leadState()) !== 'done') await pause(2000);
  if (!signal.aborted) await pause(readingMs);
  worker.kill();
  await exited;
  if (!isWatched) return;
  spawnSync('stty', ['sane'], { stdio: 'inherit' });
  process.stdout.write(restoreScreen);
}

async function run(program: Program): Promise<number> {
  console.log(introduction(program));
  const cancel = new AbortController();
  // Before the temporary home exists, so that Ctrl-C never leaves it behind.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => cancel.abort());
  const [stage] = await Promise.all([
    setStage(program, isWatched ? 1500 : 0),
    sleep(isWatched ? readingMs : 0, 0, { signal: cancel.signal }).catch(() => {}),
  ]);
  try {
    if (cancel.signal.aborted) return 1;
    await watch(stage, program, cancel.signal);
    console.log(`\n$ advisor report\n${(await stage.scratch.advisor(['report'])).stdout}`);
    const isDone = (await stage.leadState()) === 'done';
    console.log(isDone ? '\nEvery model reply was scripted.' : '\nThe demo ended unfinished.');
    return isDone ? 0 : 1;
  } finally {
    await stage.strike();
  }
}

const [program = 'claude', ...extra] = process.argv.slice(2).filter((arg) => arg !== '--');
if (Object.hasOwn(workers, program) && extra.length === 0) {
  process.exitCode = await run(program as Program).catch((error: Error) => {
    console.error(`The demo could not run: ${error.message}`);
    return 1;
  });
} else {
  console.error(usage);
  process.exitCode = program === '--help' ? 0 : 2;
}
