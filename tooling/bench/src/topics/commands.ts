// Every command, the MCP server and the page's server, in the order in which a user might meet them.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { advisorBin, repositoryRoot, type Scratch } from '@advisor-kit/testkit';
import { startUi } from '@advisor-kit/testkit/browser';
import { addShellWorker } from '@advisor-kit/testkit/hosts';
import { type Script, startModel } from '@advisor-kit/testkit/models';
import { type Measure, median, repeats } from '../figure.js';
import { storeNight } from '../night.js';
import { addHistory, addUncommittedWork, filesOf, type Size, sizes, upTo } from '../project.js';
import { inScratch } from '../scratch.js';

/**
 * A command with any remark after `#`, what it must print, so that no refusal passes for speed, and its
 * target on the small project. NOTE is the last note that was printed, and LAST the last task.
 */
type Row = [line: string, prints: RegExp, target?: number];

const rows: Row[] = [
  ['--help', /Jobs:/],
  ['complete bash', /advisor/],
  ['config set review.partSize 60000', /60000/],
  ['config get', /partSize/],
  ['config unset review.partSize', /partSize/],
  ['pairing', /scripted/],
  ['quota clear', /Forgot/],
  ['doctor', /ok +endpoint/, 8],
  ['status', /is done/, 2.5],
  ['report', /tasks done/],
  ['report --format html', /<html/],
  ['log', /Task/],
  ['ui', /Port module/],
  ['run pr --dry-run', /Port module/],
  ['run note Hurry', /gets your note/],
  ['run drop LAST', /off the branch/],
  ['run rebase # with nothing to move', /has all of main/],
  ['run redo 1 Ask', /Which way/],
  ['run retry LAST+1', /Which way/],
  ['run answer LAST+1 Left', /Branch/],
  ['run clean', /Nothing was removed/],
  ['run --tasks TASKS.md --dry-run', /Nothing was started/, 5],
  ['run --tasks tasks.json --check true --jobs 4 --dry-run', /Nothing was started/, 5],
  ['run --goal Port --check true', /1 task finished|1 of 1/],
  ['eval --dry-run', /Nothing was spent/, 60],
  ['eval --cases 6 --yes', /Fresh faults/],
  ['consult Why --diff', /Yes/],
  ['review', /Clean/, 8],
  ['review --base main~20', /Clean/],
  ['review --fix --check true --focus Names # for one note', /With the fixes/],
  ['review run --diff --focus Names # with one note', /n-\w+/],
  ['review notes', /n-\w+/],
  ['review accept NOTE', /n-\w+/],
  ['review reject NOTE', /n-\w+/],
  ['review rejected', /n-\w+/],
  ['review reopen NOTE', /n-\w+/],
  ['mcp tools/list', /plan_start/],
  ['mcp status', /"isError":false/],
  ['mcp consult', /Yes/],
  ['mcp review_run', /Clean/],
  ['plan draft Export --out drafted.md', /1 task/],
  ['plan start plan.json --plan p', /Plan p/],
  ['plan report 1 DONE --plan p', /1 of/],
  ['plan status', /Plan p/],
  ['guard check ls', /pass/],
  ['guard on', /on/],
  ['guard off', /off/],
  ['skills build --out ../skills', /Wrote/],
  ['install claude-code --yes', /Claude Code/],
  ['doctor # with Claude Code set up', /hooks can run/],
  ['codex status', /Agent file/],
  ['review on', /on/],
  ['review off', /off/],
  ['lead start --session s --goal Port --tasks TASKS.md', /is leading/],
  ['lead pause --session s', /is paused/],
  ['lead resume --session s', /is leading/],
  ['lead stop --session s', /is stopped/],
  ['herdr inspect --screen TASKS.md --agent claude', /to type/],
  ['stop', /topped|Nothing/],
  ['uninstall claude-code --yes', /remove/],
];

/** Each needs a live agent, or something that one has left waiting. */
const untimed = [
  ...['codex setup', 'guard allow', 'lead answer', 'plan answer', 'review test'],
  ...['herdr ask', 'herdr pair', 'herdr requests', 'herdr send', 'herdr verify'],
];

function requireEveryCommand(): void {
  const manual = readFileSync(join(repositoryRoot, 'docs/reference/commands.md'), 'utf8');
  const lines = [...rows.map(([line]) => line), ...untimed];
  for (const [command] of manual.matchAll(/(?<=^## )[a-z ]+$/gm)) {
    if (!lines.some((line) => line.startsWith(command))) throw new Error(`${command} has no row.`);
  }
}

const requirements = [{ text: 'It is ported.', met: true, evidence: 'The new module.' }];
const replies: [cue: RegExp, reply: object][] = [
  [/In hand:.*Which way\?/s, { action: 'park', text: 'Which way?', reason: 'It asks.' }],
  [/In hand:/, { action: 'finished', reason: 'It is ported.', requirements }],
  [/^Names$/m, { notes: [{ severity: 'nit', text: 'Name the shares.' }] }],
  [/"notes"/, { notes: [] }],
  [/"questions"/, { tasks: [{ id: 'T1', title: 'Export' }] }],
];
const script: Script = ({ allText, system }) => {
  const reply = replies.find(([cue]) => cue.test(system + allText))?.[1];
  return reply ? JSON.stringify(reply) : 'Yes.';
};

const execNode = promisify(execFile);
const node = ({ project: cwd, env }: Scratch, args: string[]) => {
  const run = execNode(process.execPath, args, { cwd, env, maxBuffer: 1e9 });
  run.child.stdin?.end();
  return run;
};

/** From the server's start to its answer. */
async function askMcp({ project: cwd, env }: Scratch, name: string): Promise<string> {
  const server = spawn(process.execPath, [advisorBin, 'mcp'], { cwd, env });
  const given = { consult: { question: 'Why?' }, review_run: { diff: true, fresh: true } }[name];
  const clientInfo = { name: 'bench', version: '1' };
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo };
  const call = { method: 'tools/call', params: { name, arguments: given } };
  for (const message of [
    { id: 1, method: 'initialize', params: hello },
    { method: 'notifications/initialized' },
    { id: 2, ...(name.includes('/') ? { method: name } : call) },
  ]) {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
  const exited = once(server, 'exit');
  let answer = '';
  for await (answer of createInterface(server.stdout)) if (JSON.parse(answer).id === 2) break;
  server.stdin.end();
  await exited;
  return answer;
}

/** From the server's start to the page's first data. */
async function askUi(scratch: Scratch): Promise<string> {
  const ui = await startUi(scratch);
  const { origin, hash } = new URL(ui.url);
  const headers = { authorization: `Bearer ${hash.replace(/^#(\w+=)?/, '')}` };
  return fetch(`${origin}/view`, { headers })
    .then((response) => response.text())
    .finally(ui.stop);
}

async function outputOf(scratch: Scratch, line: string): Promise<string> {
  const args = line.split(' ');
  if (args[0] === 'mcp') return askMcp(scratch, args[1] ?? '');
  if (args[0] === 'ui') return askUi(scratch);
  const result = await node(scratch, [advisorBin, ...args]).catch((error) => {
    // A result that needs the user has an exit code too, but only an error starts like this.
    if (/^advisor: /m.test(error.stderr) || !error.stdout) throw error;
    return error;
  });
  return result.stdout;
}

async function timed<T>(work: () => Promise<T>): Promise<[milliseconds: number, result: T]> {
  const started = performance.now();
  const result = await work();
  return [performance.now() - started, result];
}

/** The time of each row, in multiples of Node's own start. */
async function round(scratch: Scratch, size: Size): Promise<number[]> {
  addHistory(scratch, size);
  await storeNight(scratch, size.tasks);
  addUncommittedWork(scratch, size);
  scratch.git('remote', 'add', 'origin', scratch.project);
  const worker = `if says Ask && ! says Left; then echo 'Which way?'; else echo ported > "m$$.js"; echo Done.; fi`;
  addShellWorker(scratch, worker);
  const model = await startModel(script);
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}\nbudget.day.calls: 999`);
  const [times, starts]: [number[], number[]] = [[], []];
  let note = '';
  const filled = (line: string) =>
    line
      .replace(/ #.*/, '')
      .replace('NOTE', note)
      .replace('LAST+1', `${size.tasks + 1}`)
      .replace('LAST', `${size.tasks}`);
  try {
    for (const [line, prints] of rows) {
      const [time, output] = await timed(() => outputOf(scratch, filled(line)));
      if (!prints.test(output))
        throw new Error(`advisor ${line} printed: ${output.slice(0, 2000)}`);
      note = /\bn-[\da-f]+\b/.exec(output)?.[0] ?? note;
      times.push(time);
      starts.push((await timed(() => node(scratch, ['-e', '0'])))[0]);
    }
  } finally {
    await model.close();
  }
  return times.map((time) => time / median(starts));
}

/** Each round has a project of its own, since many commands change it. */
async function mediansOf(size: Size, rounds: number): Promise<number[]> {
  const all: number[][] = [];
  for (const _ of upTo(rounds)) all.push(await inScratch((it) => round(it, size), filesOf(size)));
  return rows.map((_, at) => median(all.map((ratios) => ratios[at] ?? Number.NaN)));
}

export const measure: Measure = async () => {
  requireEveryCommand();
  const small = await mediansOf(sizes.small, repeats(5));
  const large = await mediansOf(sizes.large, 1);
  return rows.map(([line, , target], at) => ({
    name: line.replace(/^(.*?)(?: #|$)/, '`$1`'),
    value: small[at] ?? Number.NaN,
    large: large[at],
    unit: '×',
    target,
  }));
};
