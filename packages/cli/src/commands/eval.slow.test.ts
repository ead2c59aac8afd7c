import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createKit } from '@advisor-kit/runtime';
import { eachTurn } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { execute } from '../execute.js';

const body = (name: string, last: string) =>
  `${Array.from({ length: 12 }, (_, at) => `${name}(${at});\n`).join('')}${last}`;

/** Two faults that a commit brought, one that was there from the start, and three sound commits. */
async function setUp(script) {
  const scratch = useScratch({ 'old.js': body('old', 'faultyOld();\n'), '.env': 'A=1' });
  function commit(message: string, files) {
    scratch.write(files);
    scratch.git('add', '--all');
    scratch.git('commit', '--quiet', '--message', message);
  }
  for (const name of ['a', 'b'])
    commit(`Add ${name}`, { [`${name}.js`]: body(name, `faulty_${name}();\n`) });
  for (const name of ['x', 'y', 'z']) commit(`Add ${name}`, { [`${name}.js`]: body(name, '') });
  commit('Explain it', { 'x.js': body('x', '// Only a comment.\n'), 'README.md': 'More' });
  for (const name of ['a', 'b', 'old']) {
    commit(`Fix the LEAK in ${name}`, {
      [`${name}.js`]: body(name, '/* It had\n   a LEAK. */\nmended(); // LEAK\n'),
      [`test/${name}.test.js`]: 'test("LEAK");\n',
      'CHANGELOG.md': `LEAK in ${name}`,
    });
  }
  const model = await useModel(script);
  scratch.configure(`via: api\nmodel: perfect\nbaseUrl: ${model.baseUrl}\n`);
  const env = { ...scratch.env };
  const advisor = (flags: string) =>
    execute(
      `eval ${flags}`.trim().split(' '),
      createKit({ env, cwd: scratch.project, json: true }),
    );
  return { scratch, model, advisor };
}

const advisors = {
  perfect: /(?<=^\+)faulty.*/m,
  silent: /(?!)/,
  noisy: /(?<=^[+ ])\w+\(0\);/m,
};

function byModel({ model, userText }) {
  const [, held] = userText.split('Second look.');
  if (held) return JSON.stringify({ answers: [{ id: /n-\w{6}/.exec(held)[0], stands: true }] });
  const [quote] = advisors[model].exec(userText) ?? [];
  return JSON.stringify({
    notes: quote ? [{ severity: 'concern', text: 'It breaks.', quote }] : [],
  });
}

const stamps = (folder: string) =>
  readdirSync(folder, { recursive: true }).map((name) => [
    name,
    statSync(join(folder, name)).mtimeMs,
  ]);

test('a perfect, a silent and a noisy advisor score as they must, and nothing leaks', async () => {
  const { scratch, model, advisor } = await setUp(byModel);
  const before = stamps(scratch.project);
  const { json, text, exitCode } = await advisor(
    '--yes --compare model=silent --compare model=noisy',
  );
  expect(json).toMatchObject({ faulty: 3, sound: 3, recall: 1, falseAlarmRate: 0 });
  expect(json.advisors.map((it) => [it.caught.rate, it.falseAlarms.rate])).toEqual([
    [1, 0],
    [0, 0],
    [0, 1],
  ]);
  expect(json.advisors[0].byKind).toMatchObject({ introduced: { of: 2 }, reversed: { of: 1 } });
  expect(exitCode).toBe(0);
  expect(text).toMatch(/intervals:\nFresh faults caught +2 of 2, 100% \(34% to 100%\)/);
  expect(text).toMatch(
    /Caught: .*\.js:13\n.*Fix the LEAK.*\n +- faulty[^[]*\[CONCERN\].*on the fault/,
  );
  expect(text).toMatch(/Missed: [\s\S]*Unlabelled changes with notes +3 of 3/);
  expect(text).not.toMatch(/false alarm/i);
  expect(text).toMatch(/Only perfect.*3 faults caught[\s\S]*labels are noisy/);
  expect(model.requests.map(({ raw }) => raw).join('')).not.toMatch(/LEAK|Add [a-z]\b/);
  expect(stamps(scratch.project)).toEqual(before);
});

test('it asks before it spends, stops at a budget and goes on from there', async () => {
  const { scratch, model, advisor } = await setUp(byModel);
  await expect(advisor('--model silent')).rejects.toThrow(/Nothing was spent[\s\S]*6 reviews/);
  const picked = async (flags) => (await advisor(`--dry-run ${flags}`)).json.cases;
  expect(await picked('--cases 2')).toEqual((await picked('--cases 6')).slice(0, 2));
  expect(model.requests).toEqual([]);

  scratch.write({ '.advisor.yaml': 'budget.run.calls: 4' });
  const stopped = await advisor('--yes --model silent');
  expect([stopped.exitCode, stopped.json.advisors[0].caught.of]).toEqual([3, 2]);
  expect((await advisor('--yes --model silent')).exitCode).toBe(0);
  expect((await advisor('--model silent')).json).toMatchObject({ recall: 0, falseAlarmRate: 0 });
  expect(model.requests).toHaveLength(6);
});

test('an advisor that fails gets no score, and is not asked for ever', async () => {
  const { model, advisor } = await setUp(() => 'Hello.');
  expect(await advisor('--yes')).toMatchObject({
    exitCode: 1,
    json: { recall: null, falseAlarmRate: null, problem: { code: 'unreadable_reply' } },
  });
  // Three reviews in a row, each of which is asked for twice.
  expect(model.requests).toHaveLength(6);
});

test("the advisor's tools and guidance are those of the case's own files", async () => {
  const { scratch, model, advisor } = await setUp(
    eachTurn({ calls: [{ name: 'list', input: {} }] }, '{"notes": []}'),
  );
  scratch.write({ 'WATCHDOG.md': 'Look for the LEAK.' });
  await advisor('--yes');
  const seen = model.requests.flatMap(({ toolResults }) => toolResults);
  expect(seen).toHaveLength(6);
  expect(seen).toContain('a.js\nold.js');
  expect(seen.join(' ')).not.toMatch(/old\.test|\.git|\.env/);
  expect(model.requests[0].system).not.toContain('LEAK');
});

test('too little history is refused, with the reason', async () => {
  const { scratch, advisor } = await setUp(byModel);
  scratch.git('switch', '--quiet', '--detach', 'HEAD~2');
  await expect(advisor('--yes')).rejects.toThrow(/too little history.*1 faulty/);
});

test('a change that was fixed under a later name of its file is no unlabelled case', async () => {
  const { scratch, advisor } = await setUp(byModel);
  const commit = (message, files) => {
    scratch.write(files);
    scratch.git('add', '--all');
    scratch.git('commit', '--quiet', '--message', message);
    return scratch.git('rev-parse', 'HEAD');
  };
  const fixed = commit('Add v', { 'v.js': body('v', 'wrong();\n') });
  const kept = commit('Add u', { 'u.js': body('u', '') });
  scratch.git('mv', 'v.js', 'w.js');
  commit('Move v', {});
  commit('Fix a typo', { 'w.js': body('v', 'right();\n') });
  const commits = (await advisor('--dry-run')).json.cases.map((it) => it.commit);
  expect(commits).toContain(kept);
  expect(commits).not.toContain(fixed);
});
