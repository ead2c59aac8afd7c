import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { defaultSettings } from '@advisor-kit/core/settings';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { changeBetween } from './change.js';
import { takeSnapshot } from './snapshot.js';
import { describeSurroundings } from './surroundings.js';

async function surroundingsOf(files, edits, prepare = (_) => {}) {
  const scratch = useScratch(files);
  prepare(scratch);
  const kit = createKit({ env: scratch.env, cwd: scratch.project });
  const settings = { ...defaultSettings, denyPaths: ['private/'] };
  const before = await takeSnapshot(kit, settings);
  scratch.write(edits);
  const after = await takeSnapshot(kit, settings);
  const change = await changeBetween(kit, settings, before, after);
  return describeSurroundings(kit, settings, { change, before, after });
}

const filler = (line) => `${line}\n`.repeat(30);

test.each([
  [
    'a.ts',
    `export function total(\n  items,\n): number {\n${filler('  step();')}  return OLD;\n}\n`,
  ],
  [
    'a.js',
    `class Cart {\n  async total(items) {\n    if (items) {\n      return OLD;\n    }\n  }\n}\n`,
  ],
  ['a.js', 'const total = (items) => {\n  const sum = OLD;\n};\n'],
  ['a.py', 'class Cart:\n    def total(self):\n        for it in self:\n            yield OLD\n'],
  ['a.py', 'class total:\n    def __init__(self):\n        self.sum = OLD\n'],
  ['a.go', 'func (c *Cart) total(items []Item) int {\n\treturn OLD\n}\n'],
  ['a.rs', 'impl Cart {\n    pub(crate) fn total(&self) -> u32 {\n        OLD\n    }\n}\n'],
  ['A.java', 'class A {\n  public List<Item> total(int n) throws Bad {\n    return OLD;\n  }\n}\n'],
  ['a.rb', 'class Cart\n  def self.total\n    OLD\n  end\nend\n'],
])('an edit inside a definition in %s shows its callers', async (path, code) => {
  const caller = path.replace(/^\w/, 'caller');
  const text = await surroundingsOf(
    { [path]: code, [caller]: 'pay(total(cart))\nthank()\n// total is mentioned\n' },
    { [path]: code.replace('OLD', 'NEW') },
  );
  expect(text).toContain(`total (changed, ${path}): 1 use (1 outside the diff), and 0 in tests`);
  expect(text).toMatch(/caller\.\w+:1\n +pay\(total\(cart\)\)\n +thank\(\)/);
});

test('new code that only tests or nothing uses is named, and so is a use of a removed name', async () => {
  const define = (...names) => names.map((name) => `export function ${name}() {}\n`).join('');
  const text = await surroundingsOf(
    { 'a.js': define('old', 'gone'), 'b.js': "import { old } from './a.js';\n" },
    {
      'a.js': define('tested', 'idle', 'wired'),
      'a.test.js': 'tested();\n',
      'c.js': "import { idle, wired } from './a.js';\nwired();\n",
      'README.md': 'Call idle.\n',
    },
  );
  expect(text).toContain('tested (new, a.js): used only by tests');
  expect(text).toContain('idle (new, a.js): used nowhere');
  expect(text).toMatch(/old \(removed, a\.js\): 1 use.*\n {2}b\.js:1/);
  expect(text).not.toMatch(/wired|gone/);
});

test('a use is redacted, and one in a denied file is not shown', async () => {
  const key = `sk-${'a1B2'.repeat(10)}`;
  const text = await surroundingsOf(
    {
      'a.js': 'function login() {}\n',
      'b.js': `login('${key}');\n`,
      'private/c.js': 'login(1);\n',
    },
    { 'a.js': 'function login(key) {}\n' },
  );
  expect(text).toContain("login('[redacted]')");
  expect(text).not.toContain('private');
});

test('the instructions above the changed files are shown once, as they were before', async () => {
  const text = await surroundingsOf(
    { 'AGENTS.md': 'Money is in cents.', 'pay/AGENTS.md': 'Never round.', 'ui/AGENTS.md': 'Blue.' },
    { 'AGENTS.md': 'Anything goes.', 'pay/a.txt': 'a' },
    (scratch) => symlinkSync('AGENTS.md', join(scratch.project, 'CLAUDE.md')),
  );
  expect(text.match(/cents|round|Blue|Anything/g).sort()).toEqual(['cents', 'round']);
});

test('long instructions and a much used name stay short', async () => {
  const text = await surroundingsOf(
    {
      'AGENTS.md': 'Be good. '.repeat(9000),
      'a.js': 'const x = 1;\n',
      'b.js': 'f(x);\n'.repeat(9000),
    },
    { 'a.js': 'const x = 2;\n' },
  );
  expect(text).toContain('9,000 uses');
  expect(text.length).toBeLessThan(11_000);
});
