// `pnpm demo [claude|codex]`
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { advisorBin } from '@advisor-kit/testkit';
import { hostCache, pinnedPrograms } from '@advisor-kit/testkit/hosts';
import { type Program, runArgs, runCommand, setStage, workers } from './stage.js';

const usage = 'Usage: pnpm demo [claude|codex]';
const longestMs = 480_000;
const needsUser = 3;

const introduction = (program: Program) => `
The real ${workers[program]} ${pinnedPrograms[program].version} works through eight tasks, three at a time.
Both models are SCRIPTED: this shows the mechanics, not the quality of any advice.

It needs no key or log-in, and runs in a temporary home that is then removed.
It needs git, and on first use npm, to put ${workers[program]} (a few hundred MB) in
${hostCache}.

Two tasks are good, after a note from the advisor and a conflict between them.
The others break a test, change nothing, ask a question, rig the tests, crash,
and meet a usage limit${program === 'codex' ? ', which Codex waits out for a whole minute' : ''}.
The guard blocks each command that would lose work.
`;

async function run(program: Program): Promise<number> {
  console.log(introduction(program));
  const cancel = new AbortController();
  // Before the temporary home exists, so that Ctrl-C never leaves it behind.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => cancel.abort());
  const { scratch, strike } = await setStage(program);

  function start(args: string[], timeout?: number) {
    const { TERM, COLORTERM, NO_COLOR } = process.env;
    const child = spawn(process.execPath, [advisorBin, ...args], {
      cwd: scratch.project,
      env: { ...scratch.env, TERM, COLORTERM, NO_COLOR },
      stdio: ['ignore', 'inherit', 'inherit'],
      timeout,
    });
    cancel.signal.addEventListener('abort', () => child.kill());
    return child;
  }

  try {
    if (cancel.signal.aborted) return 1;
    console.log(`$ ${runCommand}`);
    const night = start([...runArgs, '--worker', program], longestMs);
    const [exitCode] = await once(night, 'exit');
    if (exitCode !== needsUser || night.killed) {
      console.error('\nThe demo ended unfinished.');
      return 1;
    }
    console.log('\nEvery model reply was scripted. In the morning:\n\n$ advisor report');
    const report = await scratch.advisor(['report']);
    console.log(report.stdout || report.stderr);
    if (!process.stdout.isTTY || cancel.signal.aborted) {
      console.log('\nIn a terminal, the demo ends by offering this night as a page: advisor ui');
      return report.exitCode ?? 1;
    }
    console.log('\nSee this night as a page, and answer its question there:\n\n$ advisor ui');
    // A browser that it opened would get the temporary home.
    await once(start(['ui', '--no-open']), 'exit');
    return report.exitCode ?? 1;
  } finally {
    await strike();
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
