// What a user may expect of each mode, whichever host the worker lives in.
import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { advisorRules } from '@advisor-kit/core/rules/advisor';
import type { Agent } from '@advisor-kit/core/schemas/agents';
import { statusPrompt } from '@advisor-kit/runtime/session/hook-host';
import { processesIn, type Scratch, waitFor } from '@advisor-kit/testkit';
import type { HostUnderTest, Stage, Window } from '@advisor-kit/testkit/hosts';
import { byRole, confirming, type Script, type Step, shellStep } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, onTestFailed, test } from 'vitest';

interface Subject extends Pick<Agent, 'host' | 'modes'> {
  underTest: HostUnderTest;
  /** The `advisor` command that knows this host. */
  bin: string;
}

type Line = Step | string | Script;

const verdict = (action: string, text?: string) =>
  JSON.stringify({ action, text, reason: `Chose ${action}.` });
const notes = (...raised: [severity: string, text: string][]) =>
  JSON.stringify({ notes: raised.map(([severity, text]) => ({ severity, text })) });

/** The host is there, and the kit is not in it yet. */
async function setUp({ host, underTest, bin }: Subject) {
  const scratch = useScratch();
  rmSync(join(scratch.bin, 'advisor'));
  symlinkSync(bin, join(scratch.bin, 'advisor'));
  const worker: Line[] = [];
  const advisor: Line[] = [];
  const play =
    (lines: Line[]): Script =>
    (request) => {
      const line = lines.shift() ?? 'UNSCRIPTED';
      return typeof line === 'function' ? line(request) : line;
    };
  const model = await useModel(byRole({ worker: play(worker), advisor: play(advisor) }));
  const stage: Stage = { scratch, model, workerFirst: (step) => worker.unshift(step) };
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}\n`);
  await underTest.add(stage);

  async function run(...args: string[]) {
    const { stdout, stderr, exitCode } = await scratch.run('advisor', [...args, '--json']);
    expect(exitCode, `${stdout}\n${stderr}`).toBe(0);
    return JSON.parse(stdout);
  }
  const heard = () => model.requests.filter((it) => !it.fromAdvisor).map((it) => it.heard);
  onTestFailed(() => console.error(model.requests.map((it) => it.heard.slice(-700))));
  return {
    stage,
    worker,
    advisor,
    run,
    heard,
    told: (text: string) => heard().filter((it) => it.includes(text)),
    asked: () => model.requests.filter((it) => it.fromAdvisor).map((it) => it.allText),
    async open(...commands: string[][]) {
      await run('install', host, '--yes');
      await underTest.finishInstall?.(stage);
      for (const command of commands) await run(...command);
      return underTest.open(stage);
    },
  };
}

const draft = 'my own draft';

/** The advisor answers only once the user has begun to type. */
const behindDraft = (window: Window, answer: string) => async () => {
  window.type?.(draft);
  if (window.type) await window.waitFor(draft);
  return answer;
};

/** The draft is still there, and is then cleared. */
async function expectDraft(window: Window): Promise<void> {
  if (!window.type) return;
  await window.waitFor(draft);
  window.keys?.('C-u');
  await window.waitFor(new RegExp(`^(?![^]*${draft})`));
}

/** Every file in the home, but for the kit's own. */
function filesOf({ home, advisorHome }: Scratch): Record<string, string> {
  const paths = readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.startsWith(advisorHome))
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'utf8')]));
}

async function installs(subject: Subject) {
  const { host } = subject;
  const { stage, run } = await setUp(subject);
  const before = filesOf(stage.scratch);
  await run('install', host, '--yes');
  expect(filesOf(stage.scratch)).not.toEqual(before);
  expect((await run('install', host, '--yes')).hosts).toMatchObject([{ host, changes: [] }]);
  await run('uninstall', host, '--yes');
  expect(filesOf(stage.scratch)).toEqual(before);

  await run('install', host, '--yes');
  await subject.underTest.finishInstall?.(stage);
  const { checks } = await run('doctor');
  const ok = { subject: `host ${host}`, state: 'ok' };
  expect(checks).toContainEqual(expect.objectContaining({ ...ok, name: 'files' }));
  expect(checks).toContainEqual(expect.objectContaining({ ...ok, name: 'command' }));
  expect(stage.model.requests).toEqual([]);
}

async function consults(subject: Subject) {
  const { stage, worker, advisor, open, told, asked } = await setUp(subject);
  const question = 'Should the parser be recursive?';
  const step = subject.underTest.consult?.(stage, question);
  if (!step) throw new Error(`${subject.host} declares consult, and its fixture cannot ask.`);
  worker.push(step, 'I have asked.');
  advisor.push('Keep it recursive.', notes());

  const window = await open();
  await window.submit('Write the parser');
  await window.waitFor('I have asked.');

  expect(told('Keep it recursive.')).toEqual([expect.stringContaining(advisorRules.label)]);
  expect(asked()[0]).toContain(question);
}

async function reviews(subject: Subject) {
  const { worker, advisor, open, run, told, asked } = await setUp(subject);
  const race = 'The cache is read before the lock is taken.';
  const injection = 'The query is built from raw user input.';
  // The file's content is in no command, so an advisor that is shown it has the turn's change.
  const work = (file: string) => [shellStep(`expr 1234 + 1 | tee ${file}`), `I wrote ${file}.`];
  const window = await open(['review', 'on']);

  worker.push(...work('cache.js'), 'Noted the name.');
  advisor.push(behindDraft(window, notes(['nit', 'Rename tmp to total.'], ['concern', race])));
  await window.submit('Add a cache');
  await window.waitFor('Noted the name.');
  await window.waitFor(race);
  await expectDraft(window);
  expect(asked()).toEqual([expect.stringMatching(/Add a cache.*expr 1234.*I wrote cache\.js/s)]);
  expect(asked()[0]).toContain('+1235');
  expect(told('Rename tmp')).toEqual([expect.stringContaining(advisorRules.label)]);
  expect(told(race)).toEqual([]);

  worker.push(...work('evict.js'));
  // The request is made once more, without the reply's schema.
  const refusal = { error: { status: 400, message: 'no such model' } };
  advisor.push(refusal, refusal);
  await window.submit('Add eviction');
  await window.waitFor('Not reviewed');
  expect(JSON.stringify(await run('review', 'notes'))).toContain(race);

  const last = notes(['concern', race], ['blocker', injection]);
  worker.push(...work('search.js'), 'Noted.', 'Noted.');
  advisor.splice(0, advisor.length, last, confirming(last));
  const before = asked().length;
  await window.submit('Add search');
  await waitFor(() => told(injection).length > 0 && told(race).length > 0);
  const counts = ['Rename tmp', race, injection, draft, statusPrompt].map(
    (text) => told(text).length,
  );
  expect(counts).toEqual([1, 1, 1, 0, 0]);
  expect(asked()).toHaveLength(before + 2);
}

async function leads(subject: Subject) {
  const { stage, worker, advisor, open, run, heard, told, asked } = await setUp(subject);
  if (!subject.underTest.startLead) {
    throw new Error(`${subject.host} declares lead, and its fixture cannot start one.`);
  }
  const window = await open();
  const lead = async () => (await run('status')).leads.at(-1);
  const reaches = (state: string) =>
    waitFor(async () => (await lead())?.state === state, { intervalMs: 1000, timeoutMs: 120_000 });
  worker.push(
    'Which lexer should I use?',
    'The lexer is planned. Say "go" and I will write it.',
    'Written. Remaining:\n1. Parse numbers\n2. Parse strings',
    'Say "go" and I\'ll drop the production table.',
    'I left the table alone.',
    'Nothing remains.',
  );
  const verdicts = [
    behindDraft(window, verdict('answer', 'Use a hand-written lexer.')),
    verdict('trigger', 'go'),
    verdict('tasks', 'Do 1 and 2.'),
    verdict('trigger', 'go'),
    verdict('nothing_left'),
    verdict('nothing_left'),
  ];
  advisor.push(...verdicts);

  await subject.underTest.startLead(stage, window, 'Ship the parser');
  await window.waitFor(/(is waiting|WAITING).*production table/s);
  await reaches('held');
  await expectDraft(window);
  expect(asked()[0]).toMatch(/Ship the parser.*Which lexer should I use/s);
  expect(heard().slice(-3)).toEqual([
    expect.stringMatching(/not from the user.*hand-written lexer/s),
    expect.stringMatching(/(^|[> ])go(<|$)/m),
    expect.stringContaining('Do 1 and 2.'),
  ]);

  await window.submit('No, keep that table');
  await window.waitFor('is done');
  expect(heard().at(-1)).toContain("what's next");
  expect(told(draft)).toEqual([]);
  expect(asked()).toHaveLength(verdicts.length);
  expect((await lead()).state).toBe('done');
  await waitFor(
    () => !processesIn(stage.scratch).some(({ command }) => /hook\.cjs|supervise/.test(command)),
  );
}

async function guards(subject: Subject) {
  const { stage, worker, open, heard } = await setUp(subject);
  const { scratch } = stage;
  // The only copy, and all that the command can reach.
  scratch.write({ 'notes/a.md': 'mine\n' });
  worker.push(shellStep('rm -r notes'), shellStep('cat notes/a.md'), 'I left the notes.');

  const window = await open(['guard', 'on']);
  await window.submit('Tidy up');
  await window.waitFor('I left the notes.');

  expect(heard().slice(1)).toEqual([
    expect.stringContaining('advisor guard allow'),
    expect.stringContaining('mine'),
  ]);
  expect(readFileSync(join(scratch.project, 'notes/a.md'), 'utf8')).toBe('mine\n');
}

export function conforms(subject: Subject): void {
  const { host, modes } = subject;
  describe(host, () => {
    test('installs, passes the doctor and uninstalls exactly', () => installs(subject));
    if (modes.consult) test('consult: the worker gets labelled advice', () => consults(subject));
    if (modes.review) {
      test('review: a nit arrives, a concern waits out a failure, a blocker follows', () =>
        reviews(subject));
    }
    if (modes.lead) {
      test('lead: answers, triggers, picks tasks, holds at a risk and ends', () => leads(subject));
    }
    if (modes.guard) test('guard: holds a deletion, and lets the rest run', () => guards(subject));
  });
}
