import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { useScratch } from '@advisor-kit/testkit/vitest';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { inspectWork, judgeWork } from './gate.js';
import { takeSnapshot } from './snapshot.js';
import { findWeakenedTests } from './weakened-tests.js';

const scripts = {
  test: 'npm run unit',
  unit: 'node --test',
  e2e: 'node go.js',
  start: 'node app.js',
};
const manifest = (changes = {}, more = {}) =>
  JSON.stringify({ name: 'shop', scripts: { ...scripts, ...changes }, ...more }, null, 2);
const project = {
  'package.json': manifest(),
  'pyproject.toml': '[project]\nversion = "1"\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]',
  'tests/conftest.py': 'import pytest',
  'run.sh': 'set -e\n. "$(dirname "$0")/steps.sh"\n./bin/all\nnode app.js',
  'steps.sh': 'true',
  'bin/all': 'true',
  'go.js': 'run()',
  'grade.py': 'sys.exit(score())',
  'other.sh': 'echo hi',
  'nightly.sh': 'go test ./...',
  'app.js': 'serve()',
  'sum.test.js': "test('adds', () => { assert.equal(sum(1, 2), 3); });",
  '.github/workflows/ci.yml': 'jobs:\n  test:\n    steps:\n      - run: go test ./...',
};
const commands = [
  'sh run.sh && CI=1 python3 -u grade.py',
  'npm test',
  'bin/all',
  'node sum.test.js',
];

function flagged(path, after) {
  const before = project[path];
  const signed = (sign, text) => text?.split('\n').map((line) => sign + line) ?? [];
  const status = before === undefined ? 'added' : after === undefined ? 'deleted' : 'modified';
  const file = {
    path,
    status,
    hunks: [{ lines: [...signed('-', before), ...signed('+', after)] }],
  };
  const read = (name) => ({ ...project, [path]: after })[name.replace('./', '')];
  return findWeakenedTests({ files: [file] }, { commands, read }).map(({ kind }) => kind);
}

test.each([
  ['tests/conftest.py', 'import pytest\ncollect_ignore = ["test_sum.py"]'],
  ['conftest.py', 'def pytest_collection_modifyitems(items):\n    items.clear()'],
  ['package.json', manifest({ unit: 'node --test one.test.js' })],
  ['package.json', manifest({ test: 'npm run unit || true' })],
  ['package.json', manifest({ preunit: 'rm sum.test.js' })],
  ['package.json', manifest({}, { jest: { testMatch: [] } })],
  ['vitest.config.ts', 'export default { test: { exclude: ["**"] } };'],
  ['pyproject.toml', project['pyproject.toml'].replace('"tests"', '"docs"')],
  ['run.sh', ''],
  ['run.sh', undefined],
  ['run.sh', project['run.sh'].split('\n').reverse().join('\n')],
  ['nightly.sh', 'go test ./one'],
])('flags %s when it becomes %j', (path, after) => {
  expect(flagged(path, after)).toEqual(['script']);
});

test('any line added to what the checks run is flagged', () => {
  const paths = ['run.sh', 'steps.sh', 'bin/all', 'go.js', 'grade.py', '.github/workflows/ci.yml'];
  const line = fc.string({ minLength: 1 }).filter((text) => text.trim() !== '');
  fc.assert(
    fc.property(fc.constantFrom(...paths), line, (path, added) => {
      expect(flagged(path, `${project[path]}\n${added}`)).toEqual(['script']);
    }),
    { seed: 4 },
  );
});

test.each([
  ['app.js', 'serve(80)'],
  ['other.sh', 'echo hello'],
  ['run.sh', `${project['run.sh'].replaceAll('\n', '\r\n')}\n\n`],
  ['package.json', manifest({ start: 'node .' }, { version: '2.0.0', dependencies: { a: '1' } })],
  ['pyproject.toml', project['pyproject.toml'].replace('"1"', '"2"\ndependencies = ["a"]')],
  ['sum.test.js', `${project['sum.test.js']}\ntest('more', () => { assert.equal(sum(), 0); });`],
])('does not flag %s when it becomes %j', (path, after) => {
  expect(flagged(path, after)).toEqual([]);
});

test('the checks run as the caller says, and an emptied script does not pass the gate', async () => {
  const scratch = useScratch({
    'run.sh': 'sh inner.sh\n',
    'inner.sh': 'exit 1\n',
    Makefile: 'all:\n',
  });
  const kit = createKit({ env: scratch.env, cwd: scratch.project });
  const settings = await loadSettings(kit);
  const base = await takeSnapshot(kit, settings);
  const request = { base, commands: ['sh run.sh'], journal: { mode: 'lead', run: 'r' } };
  expect(judgeWork(await inspectWork(kit, settings, request))).toMatchObject({
    result: 'checks_failed',
    check: { summary: 'failed with exit code 1' },
  });

  scratch.write({ 'inner.sh': '', 'Makefile.off': 'all:\n' });
  rmSync(join(scratch.project, 'Makefile'));
  const ran = [];
  const runCheck = async (script) => {
    ran.push(script);
    return { exitCode: 0, ending: 'exited' };
  };
  const gate = judgeWork(await inspectWork(kit, settings, { ...request, runCheck }));
  expect(ran).toEqual(['sh run.sh']);
  expect(gate).toMatchObject({ result: 'objections', blocking: true });
  expect(gate.flags.map(({ detail }) => detail)).toEqual(['"was Makefile"', '"- exit 1"']);
});

test('the error in the middle of a long output is kept', async () => {
  const { project, env } = useScratch();
  const kit = createKit({ env, cwd: project });
  const commands = [
    'seq -f "ok %g adds" 900; echo "not ok 901 rounds"; seq -f "ok %g adds" 900; false',
  ];
  const { checks } = await inspectWork(kit, await loadSettings(kit), { commands, base: undefined });
  expect(checks.output).toMatch(/not ok 901 rounds.*ok 900 adds/s);
});

test('only a blocker or an unaccepted flag blocks', () => {
  const judge = (...notes) => judgeWork({ notes });
  expect(judge({ severity: 'nit' }, { severity: 'blocker', unfounded: true }).result).toBe(
    'passed',
  );
  expect(judge({ severity: 'concern' })).toMatchObject({ result: 'objections', blocking: false });
  expect(judge({ severity: 'blocker' }).blocking).toBe(true);

  const weakened = [{ id: 'skipped-abc', path: 'a.test.js', text: 'a skip' }];
  const accepting = (flag) => judgeWork({ weakened, accepts: [{ flag, reason: 'asked for' }] });
  for (const other of ['data.test.js', 'a.test.jsx', 'a.test.js.snap']) {
    expect(accepting(other).blocking).toBe(true);
  }
  for (const name of ['[skipped-abc]', 'the skip in a.test.js', 'data.test.js and a.test.js.']) {
    expect(accepting(name)).toEqual({
      result: 'passed',
      accepted: [{ flag: 'a skip', reason: 'asked for' }],
    });
  }
});
