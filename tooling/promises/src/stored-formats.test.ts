// fixtures/NAME is a home as some release left it. Add a folder for a new format; never edit one.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createKit } from '@advisor-kit/runtime';
import { readJournal } from '@advisor-kit/runtime/system/journal';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import { repositoryRoot } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test, vi } from 'vitest';

const formats = vi.hoisted(() => new Map());
vi.mock('../../../packages/runtime/src/system/documents.js', async (original) => {
  const real = await original();
  function defineDocuments(format) {
    formats.set(format.name, { ...real.defineDocuments(format), format });
    return formats.get(format.name);
  }
  return { ...real, defineDocuments };
});

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();

// Importing each module that defines a format is what fills `formats`.
const packages = join(repositoryRoot, 'packages');
for (const path of readdirSync(packages).flatMap((it) => filesIn(join(packages, it, 'src')))) {
  const isSource = /(?<!\.test)\.ts$/.test(path);
  if (isSource && /= defineDocuments\b/.test(readFileSync(path, 'utf8'))) await import(path);
}

const fixtures = join(import.meta.dirname, '../fixtures');
const homes = readdirSync(fixtures);
const storedIn = (home, name) =>
  filesIn(join(fixtures, home, 'state', name)).map((path) => JSON.parse(readFileSync(path)));

test('each format has a fixture of its present version', () => {
  const covered = homes.flatMap((home) =>
    readdirSync(join(fixtures, home, 'state')).flatMap((name) =>
      storedIn(home, name).map(({ version }) => `${name} ${version}`),
    ),
  );
  const present = [...formats.values()].map(({ format }) => `${format.name} ${format.version}`);
  expect(present.length).toBeGreaterThan(0);
  expect(present.filter((format) => !covered.includes(format))).toEqual([]);
});

test('the rejections that a project committed open whole', async () => {
  const text = readFileSync(join(fixtures, '0.3.0/advisor-rejected.json'), 'utf8');
  const { json } = await useScratch({ '.advisor-rejected.json': text }).advisorJson([
    'review',
    'rejected',
  ]);
  expect(json.notes).toMatchObject(JSON.parse(text).rejected);
});

describe.each(homes)('a home from %s', (home) => {
  function open() {
    const scratch = useScratch();
    cpSync(join(fixtures, home), scratch.advisorHome, { recursive: true });
    const warn = (text) => expect.fail(text);
    return { scratch, kit: createKit({ env: scratch.env, cwd: scratch.project, warn }) };
  }

  test.each(readdirSync(join(fixtures, home, 'state')))('opens its %s whole', async (name) => {
    const documents = formats.get(name);
    const expected = storedIn(home, name).map(({ version, data }) =>
      version === documents.format.version ? data : expect.anything(),
    );
    expect(await documents.list(open().kit)).toMatchObject(expected);
  });

  test('opens its config and journal whole', async () => {
    const { kit } = open();
    const text = (name) => readFileSync(join(fixtures, home, name), 'utf8');
    expect(await loadSettings(kit)).toMatchObject(JSON.parse(text('expected-settings.json')));
    const lines = text('journal/000001.jsonl').trim().split('\n');
    expect(await readJournal(kit)).toMatchObject(lines.map((line) => JSON.parse(line)));
  });

  test.each(['status', 'log', 'report', 'review notes'])('answers `%s`', async (command) => {
    const { scratch } = open();
    expect(await scratch.advisor(command.split(' '))).toMatchObject({ exitCode: 0, stderr: '' });
  });
});
