import { chmodSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { formats } from '@advisor-kit/runtime/review/formats';
import { repositoryRoot } from '@advisor-kit/testkit';
import { confirming, inOrder } from '@advisor-kit/testkit/models';
import Ajv from 'ajv';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { faulty, lines, reviewer, setUp } from './fixtures/review.js';

test('a branch is reviewed from its merge base, with its messages and at its own lines', async () => {
  const { scratch, model, advisor, commit, prompt } = await setUp();
  scratch.git('switch', '--quiet', '--create', 'feature');
  commit({ 'pay.ts': faulty }, 'Tidy the ledger');
  scratch.git('switch', '--quiet', 'main');
  commit({ 'other.ts': 'onlyOnMain();\n' });
  scratch.git('switch', '--quiet', 'feature');

  const bare = await advisor('review');
  expect(bare.text).toMatch(/^Findings: 1 note on feature against main \(1 commit\)/);
  expect(bare.text).toMatch(/pay\.ts:31\n[\s\S]*30 \| step\(30\);\n {2}> 31 \| dropTable/);
  expect(bare.exitCode).toBe(0);
  expect(model.requests[0].userText).toMatch(/Tidy the ledger[\s\S]*step\(11\)/);
  expect(model.requests[0].userText).not.toContain('onlyOnMain');

  scratch.write({ 'pay.ts': `mended();\n${lines(30)}` });
  for (const source of ['--base main', '--commit HEAD']) {
    expect(await advisor(`review run ${source} --fail-on concern`)).toMatchObject({
      exitCode: 3,
      json: { notes: [{ id: bare.json.notes[0].id, line: 31, state: 'delivered' }] },
    });
    expect(prompt()).not.toContain('mended');
  }
  expect((await advisor('review')).text).toMatch(/^Clean.*1 commit\) and the uncommitted changes/);
});

test.each([
  ['notes.txt', 'findings'],
  ['logo.png', 'findings'],
  ['.env', 'findings'],
  ['hidden.ts', 'partial'],
])('an untracked %s lets no faulty branch pass', async (name, outcome) => {
  const { scratch, advisor, commit } = await setUp();
  scratch.git('switch', '--quiet', '--create', 'feature');
  commit({ 'pay.ts': faulty });
  scratch.write({ [name]: name.endsWith('.txt') ? 'a' : 'a\0b' });
  expect(await advisor('review --fail-on blocker')).toMatchObject({
    exitCode: 3,
    json: { outcome, notes: [{ file: 'pay.ts' }] },
  });
});

test('a fault in the index or a patch is seen, though the file on disk is put back', async () => {
  const { scratch, advisor } = await setUp();
  scratch.write({ 'pay.ts': faulty });
  const patch = `${scratch.git('diff')}\n`;
  scratch.git('add', '--all');
  scratch.write({ 'pay.ts': lines(30), '../a.patch': patch.replaceAll('\n', '\r\n') });
  const found = { json: { notes: [{ file: 'pay.ts', line: 31 }] } };
  expect(await advisor('review run --staged')).toMatchObject(found);
  for (const command of ['review', 'review --diff --fresh']) {
    expect((await advisor(command)).json.notes).toMatchObject([{ state: 'delivered' }]);
  }
  expect(await advisor('review run --patch ../a.patch')).toMatchObject(found);
  expect(await scratch.advisorJson(['review', '--patch', '-'], { input: patch })).toMatchObject(
    found,
  );
  await expect(advisor('review run --patch -', { workspace: scratch.project })).rejects.toThrow(
    'piped',
  );
});

test('what git lacks gets a remedy', async () => {
  const { scratch, model, advisor, commit } = await setUp();
  scratch.git('switch', '--quiet', '--create', 'feature');
  commit({ 'pay.ts': faulty });
  const cwd = join(scratch.root, 'shallow');
  scratch.git(
    'clone',
    '--quiet',
    '--depth=1',
    '--no-single-branch',
    `file://${scratch.project}`,
    cwd,
  );
  for (const [flags, remedy, more] of [
    ['--base mian', 'git branch'],
    ['--commit main..feature', '--base A --head B'],
    ['--base=--output=x', 'git branch'],
    ['--base main --staged', 'Pass one of'],
    ['--base main', 'origin/main', { cwd }],
    ['--base origin/main', '--unshallow', { cwd }],
    ['--commit HEAD', '--unshallow', { cwd }],
    ['--head HEAD~1', '--unshallow', { cwd }],
  ]) {
    await expect(advisor(`review run ${flags}`, more)).rejects.toMatchObject({
      exitCode: 2,
      remedy: expect.stringContaining(remedy),
    });
  }
  expect(model.requests).toEqual([]);
});

test("other people's commits are not reviewed after a rebase or a merge", async () => {
  const { scratch, advisor, commit } = await setUp();
  scratch.git('switch', '--quiet', '--create', 'feature');
  commit({ 'own.ts': 'own();\n' });
  const pushed = scratch.git('rev-parse', 'HEAD');
  scratch.git('update-ref', 'refs/remotes/origin/feature', pushed);
  scratch.git('switch', '--quiet', '--detach', 'main');
  for (const name of 'abc') commit({ [`${name}.ts`]: 'dropTable();\n' });
  scratch.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  scratch.git('switch', '--quiet', 'feature');
  const reviewed = async (flags) => (await advisor(`review run ${flags}`)).json.paths;

  for (const verb of ['merge', 'rebase']) {
    scratch.git('reset', '--quiet', '--hard', pushed);
    scratch.git(verb, '--quiet', 'origin/main');
    for (const flags of ['--base main', `--base ${pushed} --head HEAD`, '--head HEAD']) {
      expect([verb, flags, await reviewed(flags)]).toEqual([verb, flags, ['own.ts']]);
    }
  }
  expect(await reviewed('--base origin/main~1')).toEqual(
    expect.arrayContaining(['c.ts', 'own.ts']),
  );
});

test('a partial clone names its cause, and the remedy works', async () => {
  const { scratch, advisor, commit } = await setUp();
  commit({ 'pay.ts': faulty });
  const cwd = join(scratch.root, 'partial');
  scratch.git('config', 'uploadpack.allowFilter', 'true');
  scratch.git('clone', '--quiet', '--filter=blob:none', `file://${scratch.project}`, cwd);
  const error = await advisor('review --commit HEAD', { cwd }).catch((it) => it);
  expect(error.code).toBe('partial_clone');
  scratch.git('-C', cwd, ...error.remedy.split('`')[1].split(' ').slice(1));
  expect((await advisor('review --commit HEAD', { cwd })).json.outcome).toBe('findings');
});

test('a large generated file is summarised and is no gap, unlike source in a build folder', async () => {
  const { scratch, model, advisor, commit, prompt } = await setUp();
  const lock = (count) => '  dependency: 1.0.0\n'.repeat(count);
  commit({ 'pnpm-lock.yaml': lock(65_000), 'go.sum': lock(9) });
  scratch.write({ 'pnpm-lock.yaml': lock(65_001), 'Cargo.lock': lock(30_000), 'go.sum': lock(10) });
  expect(await advisor('review --fail-on nit')).toMatchObject({ exitCode: 0 });
  expect(prompt()).toMatch(/a\/go\.sum.*Cargo\.lock \(generated, 30,000 lines added/s);
  expect(model.requests).toHaveLength(1);
  scratch.write({ 'build/deploy.sh': lock(65_000) });
  expect((await advisor('review')).json.outcome).toBe('partial');
});

test('--path, --exclude and --focus steer a review', async () => {
  const { scratch, advisor, prompt } = await setUp();
  scratch.write({ 'app/[id]/a.ts': 'a();', 'app/b.test.ts': 'b();', 'lib/app/c.ts': 'c();' });
  const reviewed = async (flags, more?) =>
    (await advisor(`review ${flags}`, more)).json.paths.sort();
  expect(await reviewed('--path ./app/ --exclude *.test.ts')).toEqual(['app/[id]/a.ts']);
  expect(await reviewed('--path app/[id] --path c.ts')).toEqual(['app/[id]/a.ts', 'lib/app/c.ts']);
  expect(await reviewed('--path {a,c}.ts')).toEqual(['app/[id]/a.ts', 'lib/app/c.ts']);
  expect(await reviewed('--path app', { cwd: join(scratch.project, 'lib') })).toEqual([
    'lib/app/c.ts',
  ]);
  expect((await advisor('review --exclude app/** --focus locking')).text).toMatch(
    /^Clean.*narrowed to 1 of the 3 changed files/,
  );
  expect(prompt()).toMatch(/hardest.*locking/s);
  expect((await advisor('review --path typo')).text).toMatch(/^Not reviewed.*0 of the 3/);
});

test('an unchanged review is not paid for twice', async () => {
  const { scratch, model, advisor } = await setUp();
  scratch.write({ 'pay.ts': faulty });
  async function calls(flags = '', edits = {}) {
    scratch.write(edits);
    model.requests.length = 0;
    const { exitCode, json } = await advisor(`review --fail-on blocker ${flags}`.trim());
    expect([exitCode, json.notes[0].line]).toEqual([3, 31]);
    return model.requests.length;
  }
  expect([await calls(), await calls(), await calls('--format sarif')]).toEqual([2, 0, 0]);
  expect((await advisor('review')).text).toContain('nothing was spent');
  for (const flags of ['--fresh', '--model other', '--effort high', '--focus locks']) {
    expect(await calls(flags)).toBe(2);
  }
  expect(await calls('--path pay.ts')).toBe(2);
  expect(await calls('--path pay.ts', { 'caller.ts': 'pay();' })).toBe(2);
});

test('an earlier clean result does not hide what an unfinished review has found since', async () => {
  const found = (request) => reviewer(request);
  const { scratch, advisor } = await setUp(inOrder('{"notes":[]}', found, 'Hm.', 'Hm.', found));
  scratch.write({ 'pay.ts': faulty });
  expect((await advisor('review')).json.outcome).toBe('clean');
  expect((await advisor('review --fresh')).json.notes).toMatchObject([{ state: 'held' }]);
  expect((await advisor('review --fail-on blocker')).exitCode).toBe(3);
});

test('commits are not left out in silence where the default branch has another name', async () => {
  const { scratch, advisor, commit } = await setUp();
  scratch.git('branch', '--move', 'develop');
  scratch.git('switch', '--quiet', '--create', 'feature');
  commit({ 'pay.ts': faulty });
  scratch.write({ 'stray.txt': 'a' });
  expect((await advisor('review')).json.outcome).toBe('findings');
  scratch.git('branch', '--move', 'develop', 'stable');
  const warnings: string[] = [];
  await advisor('review', { warn: (text) => warnings.push(text) });
  expect(warnings).toEqual([expect.stringMatching(/^Only the uncommitted.*--base/)]);
});

test('a large change is reviewed whole, in parts, until its budget ends', async () => {
  const { scratch, model, advisor, progress } = await setUp(reviewer, 'review.partSize: 2000');
  scratch.write({ 'a.ts': lines(100, 'a'), 'big.ts': `${lines(400, 'big')}dropTable();\n` });
  const { json } = await advisor('review');
  expect(json).toMatchObject({ outcome: 'findings', notes: [{ file: 'big.ts', line: 401 }] });
  const sent = model.requests.map((it) => it.userText).filter((it) => !it.includes('Second look.'));
  expect(sent.join('').match(/^\+\w+\(\d+\)/gm)).toHaveLength(500);
  expect(progress).toContain(`Part 2 of ${json.parts}: The advisor is reviewing`);

  scratch.write({ '.advisor.yaml': 'budget.run.calls: 1' });
  expect(await advisor('review --fail-on blocker')).toMatchObject({
    exitCode: 3,
    json: { outcome: 'partial', problem: { code: 'budget_run' } },
  });
});

test('parts are reviewed at the same time, and none loses the notes of another', async () => {
  const arrived = [];
  const { scratch, advisor } = await setUp(async (request) => {
    if (!request.userText.includes('Second look.')) {
      await new Promise((resolve) => {
        if (arrived.push(resolve) === 3) for (const release of arrived) release();
      });
    }
    return reviewer(request);
  }, 'review.partSize: 2000');
  for (const name of 'abc') scratch.write({ [`${name}.ts`]: `${lines(150, name)}dropTable();\n` });
  const { json } = await advisor('review');
  expect(json.notes.map(({ file, state }) => `${file} ${state}`)).toEqual(
    [...'abc'].map((name) => `${name}.ts delivered`),
  );
});

test('the second look gets the instructions, the trigger, and what the first read in the commit', async () => {
  const note = { severity: 'blocker', text: 'It breaks.', trigger: 'An empty cart: 0, not NaN.' };
  const { scratch, model, advisor, commit, prompt } = await setUp(
    confirming(
      inOrder(
        { calls: [{ name: 'read', input: { path: 'tax.ts' } }] },
        JSON.stringify({ notes: [note] }),
      ),
    ),
  );
  commit({ 'AGENTS.md': 'Money is in cents.', 'tax.ts': 'asCommitted();\n' });
  commit({ 'pay.ts': faulty });
  scratch.write({ 'tax.ts': 'onDisk();\n' });
  expect((await advisor('review --commit HEAD')).text).toContain(`Trigger: ${note.trigger}`);
  expect(prompt()).toMatch(/in cents.*asCommitted.*Second look.*An empty cart/s);
  expect(model.requests[0].system).toMatch(/16 tool calls/);
});

const onSecondLook = (answer) => (request) =>
  request.userText.includes('Second look.') ? answer : reviewer(request);

test.each([
  ['a concern below the bar', (it) => reviewer(it, 'concern'), 'blocker', 0, 0],
  ['a concern at the bar', (it) => reviewer(it, 'concern'), 'concern', 3, 0],
  ['a nit at the bar', (it) => reviewer(it, 'nit'), 'nit', 3, 0],
  ['a withdrawn blocker', (it) => reviewer(it, 'blocker', false), 'nit', 0, 0],
  [
    'a blocker about a missing file',
    confirming('{"notes": [{"severity": "blocker", "text": "Missing.", "file": "lib.ts"}]}'),
    'blocker',
    3,
    0,
  ],
  ['an unfounded blocker', (it) => reviewer(it).replace('dropTable', 'nowhere'), 'nit', 0, 0],
  ['a second look without an answer', onSecondLook('{"answers": []}'), 'blocker', 1, 0],
  ['a second look that lists no notes', onSecondLook('{"notes": []}'), 'blocker', 1, 0],
  [
    'a review that read only some',
    () => '{"notes": [{"severity": "nit", "text": "a"}], "readAll": false}',
    'blocker',
    1,
    0,
  ],
  ['prose', () => 'Every invoice is wrong. Style looks fine.', 'blocker', 1, 1],
  ['prose beside a nit', () => 'Every invoice is wrong.\n[NIT] Rename it.', 'blocker', 1, 0],
])('the gate on %s', async (_, script, failOn, gated, plain) => {
  const { scratch, advisor } = await setUp(script);
  expect((await advisor(`review --fail-on ${failOn}`)).exitCode).toBe(0);
  scratch.write({ 'pay.ts': faulty });
  expect((await advisor(`review --fail-on ${failOn} run --diff`)).exitCode).toBe(gated);
  expect((await advisor('review run --diff')).exitCode).toBe(plain);
});

test('the JSON always lists the warnings, which the user is also shown', async () => {
  const { scratch, advisor } = await setUp(onSecondLook('{"answers": []}'));
  expect((await advisor('review --diff')).json.warnings).toEqual([]);
  scratch.write({ 'pay.ts': faulty });
  const shown = [];
  const { json } = await advisor('review', { warn: (text) => shown.push(text) });
  expect(json.warnings).toEqual([expect.stringMatching(/^No second look.*gave no answer/)]);
  expect(shown).toEqual(json.warnings);
});

test('the documented hook stops the faulty push and lets the others pass', async () => {
  const { scratch, model, commit } = await setUp();
  const [hook] = /^#!\/bin\/sh[^`]+/m.exec(
    readFileSync(join(repositoryRoot, 'docs/guides/review.md'), 'utf8'),
  );
  scratch.write({ '.git/hooks/pre-push': hook });
  chmodSync(join(scratch.project, '.git/hooks/pre-push'), 0o755);
  scratch.git('init', '--quiet', '--bare', '../remote.git');
  scratch.git('remote', 'add', 'origin', '../remote.git');
  async function push(...refs: string[]) {
    model.requests.length = 0;
    const { exitCode } = await scratch.run('git', ['push', 'origin', ...refs]);
    return {
      passed: exitCode === 0,
      sent: model.requests[0]?.userText.match(/(?<=^diff --git a\/)\S+/gm),
    };
  }

  expect(await push('main')).toEqual({ passed: true, sent: ['pay.ts'] });
  scratch.git('switch', '--quiet', '--create', 'bad');
  commit({ 'bad.ts': 'dropTable();\n' });
  scratch.git('switch', '--quiet', 'main');
  commit({ 'good.ts': 'save();\n' });
  scratch.write({ 'pay.ts': faulty });
  expect(await push('bad')).toEqual({ passed: false, sent: ['bad.ts'] });
  expect(await push('main', 'main:copy')).toEqual({ passed: true, sent: ['good.ts'] });
  expect(await push(':copy')).toEqual({ passed: true });
  commit({});
  expect(await push('main')).toEqual({ passed: false, sent: ['pay.ts'] });
  expect(scratch.git('ls-remote', 'origin')).toMatch(/^\w+\trefs\/heads\/main$/);
  expect(scratch.git('rev-parse', 'origin/main')).toBe(scratch.git('rev-parse', 'main~1'));
});

describe("a model's text stays text", () => {
  const scraps = [
    '\n',
    '\r',
    ' ',
    '`',
    '```',
    '\\',
    '%0A',
    ',',
    '::error::x',
    '# ',
    '- ',
    '1. ',
    '===',
    '|',
    '*a*',
    '{0}',
    '<b>',
    '<!--',
    '![a](http://a.test/b)',
    '[a](1)',
    'https://a.test',
    '@all',
    '&lt;',
    '../',
    '\x1b[2J',
    'é',
    '\ud800',
  ];
  const hostile = fc.string({ unit: fc.constantFrom(...scraps), maxLength: 12 });
  const reviews = fc.tuple(hostile, hostile, fc.boolean()).map(([text, file, failed]) => ({
    outcome: failed ? 'partial' : 'findings',
    problem: failed ? { code: 'not_read', message: text, remedy: 'Retry.' } : undefined,
    notes: [
      {
        id: 'n-000001',
        severity: 'concern',
        state: 'delivered',
        text: `${text}x`,
        file,
        line: 3,
        code: [{ line: 3, text }],
      },
    ],
    omitted: [{ path: file, reason: 'binary' }],
    subject: 'it',
    paths: ['changed.ts'],
    parts: 1,
    usage: { durationMs: 0 },
  }));
  const forAny = (check) => fc.assert(fc.property(reviews, check), { numRuns: 300 });

  test('in Markdown', () => {
    const page = new MarkdownIt({ html: true, linkify: true });
    forAny((review) => {
      const html = page.render(formats.markdown(review));
      expect(html.replace(/<\/?(p|code|pre|br)>/g, '').match(/<[^>]*>/g)).toEqual([
        '<h2>',
        '</h2>',
        '<h3>',
        '</h3>',
      ]);
    });
  });

  test('in GitHub annotations', () => {
    forAny((review) => {
      expect(formats.github(review).split(/[\r\n]/)).toEqual([
        expect.stringMatching(/^::warning (file=[^,:]+,line=3,)?title=Advisor concern n-000001::/),
        expect.stringMatching(/^::(notice|warning) title=Advisor::/),
      ]);
    });
  });

  test('in SARIF, which fits the published schema', () => {
    const require = createRequire(import.meta.url);
    const schema = require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
    const ajv = new Ajv({ schemaId: 'auto', format: 'full' });
    const validate = ajv
      .addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'))
      .compile(schema);
    const errorsIn = (log) => (validate(log) ? [] : validate.errors);
    expect(errorsIn({ version: '2.1.0', runs: [{}] })).not.toEqual([]);
    forAny((review) => {
      const log = JSON.parse(formats.sarif(review));
      expect(errorsIn(log)).toEqual([]);
      expect(log.runs[0].results[0].locations).toHaveLength(1);
      expect(log.runs[0].invocations[0].executionSuccessful).toBe(!review.problem);
      expect(log.runs[0].results[0].message.text).not.toMatch(/(?<!\\)\]\(1|(?<!\{)\{0/);
    });
  });
});
