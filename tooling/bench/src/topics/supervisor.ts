import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen, realClock, type SimulatedAgent, simulate } from '@advisor-kit/herdr-stand-in';
import { createKit } from '@advisor-kit/runtime';
import { startLead } from '@advisor-kit/runtime/lead/lifecycle';
import { createScratch, loadAdapter, type Scratch, waitFor } from '@advisor-kit/testkit';
import { type ScriptedModel, startModel } from '@advisor-kit/testkit/models';
import { connect } from '../../../../packages/adapter-herdr/src/connect.js';
import { createSupervisor } from '../../../../packages/adapter-herdr/src/lead/state.js';
import { supervise } from '../../../../packages/adapter-herdr/src/lead/supervise.js';
import { locate } from '../../../../packages/adapter-herdr/src/lead/worker.js';
import { type Figure, type Measure, median } from '../figure.js';

const turns = 5;
const warmUpMs = 20_000;
const waitingMs = 30_000;
const forever = { workMs: Number.POSITIVE_INFINITY };

async function callsInAnHour(scratch: Scratch, model: ScriptedModel): Promise<Figure> {
  const { server, clock, addAgent } = simulate({ cwd: scratch.project });
  const pane = addAgent('claude');
  pane.terminal.work(forever);
  const hour = new AbortController();
  const now = () => new Date(clock.now());
  const kit = createKit({
    env: scratch.env,
    cwd: scratch.project,
    signal: hour.signal,
    now,
    loadAdapter,
  });
  const { socket } = server.options;
  const herdr = await connect(kit, { socket, transport: server.transport, clock });
  const lead = await startLead(kit, { ...(await locate(kit, herdr, pane.id)), goal: 'Wait' });
  clock.after(3_600_000, () => hour.abort());
  const display = { show() {}, notice() {}, bell() {} };
  const { state } = await supervise(createSupervisor(kit, herdr, lead, display));
  if (state !== 'leading') throw new Error(`The hour ended with the lead ${state}.`);
  const name = 'model calls in an hour of waiting (virtual clock)';
  const baseline = { value: 33, source: 'the original herdr-advisor †' };
  return { name, value: model.requests.length, unit: '', target: 0, baseline };
}

const ps = (field: string, pid: number) =>
  execFileSync('ps', ['-o', `${field}=`, '-p', String(pid)], { encoding: 'utf8' });

/** Of all threads. Linux's `ps` counts only whole seconds. */
function cpuMs(pid: number): number {
  if (process.platform !== 'linux') {
    const parts = ps('time', pid).split(':').map(Number);
    return parts.reduce((sum, part) => sum * 60 + part) * 1000;
  }
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((task) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8'), 10),
  );
  return nanoseconds.reduce((sum, part) => sum + part) / 1e6;
}

/** With no suggestion on screen, which is the slow case: the supervisor waits for one. */
async function latencies(agent: SimulatedAgent, model: ScriptedModel): Promise<number[]> {
  const all: number[] = [];
  for (let turn = 0; turn < turns; turn++) {
    await waitFor(() => agent.submitted.length > turn);
    await sleep(1000 + turn * 300);
    const ended = Date.now();
    agent.finish({ text: `Module ${turn} is ported.` });
    all.push((await waitFor(() => model.requests[turn])).at - ended);
  }
  return all;
}

/** The built command, on a socket, beside a simulated worker whose screen keeps changing. */
async function realProcess(scratch: Scratch, model: ScriptedModel): Promise<Figure[]> {
  const socket = join(scratch.home, '.config/herdr/herdr.sock');
  const { server, addAgent } = simulate({ clock: realClock, socket, cwd: scratch.project });
  const close = await listen(server);
  const { id, terminal: agent } = addAgent('claude');
  agent.respond = () => forever;
  model.script = () => {
    scratch.write({ 'progress.txt': String(model.requests.length) });
    return JSON.stringify({ action: 'probe', reason: 'It lists nothing.' });
  };
  const run = scratch.advisor(['lead', 'start', '--pane', id, '--goal', 'Port', '--foreground']);
  let output: NodeJS.Timeout | undefined;
  try {
    const seconds = median(await latencies(agent, model)) / 1000;
    await waitFor(() => agent.submitted.length > turns);
    output = setInterval(() => agent.history.push(`● Reading file ${Date.now()}`), 500);
    await sleep(warmUpMs);
    const pid = run.pid ?? 0;
    const before = cpuMs(pid);
    await sleep(waitingMs);
    const cpu = ((cpuMs(pid) - before) / waitingMs) * 100;
    const memory = Number(ps('rss', pid)) / 1024;
    return [
      { name: 'turn end to model request', value: seconds, unit: 's', target: 2.5 },
      { name: 'waiting supervisor, CPU', value: cpu, unit: '% of a core', target: 1 },
      { name: 'waiting supervisor, memory', value: memory, unit: 'MB', target: 100 },
    ];
  } finally {
    clearInterval(output);
    run.kill();
    await run;
    await close();
  }
}

export const measure: Measure = async () => {
  const scratch = createScratch();
  const model = await startModel();
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}\n`);
  try {
    return [await callsInAnHour(scratch, model), ...(await realProcess(scratch, model))];
  } finally {
    await model.close();
    scratch.remove();
  }
};
