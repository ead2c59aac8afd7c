import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defaultSettings } from '@advisor-kit/core/settings';
import { useScratch } from '@advisor-kit/testkit/vitest';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseConfig } from './config-file.js';
import { createKit } from './kit.js';
import { configPath, loadSettings, saveSetting } from './settings.js';

function setUp(config, overrides = {}) {
  const scratch = useScratch();
  if (config !== undefined) scratch.configure(config);
  const warnings = [];
  const warn = (text) => warnings.push(text);
  const kit = createKit({ env: scratch.env, cwd: scratch.project, warn, ...overrides });
  return { scratch, kit, warnings, saved: () => readFileSync(configPath(kit), 'utf8') };
}

const config = '# mine\nmodel: 4.10 # not 4.1\nweb: Yes\nbudget:\n  day:\n    calls: "12"\n';

test.each([
  ['as it is', config],
  ['with a BOM and CRLF', `\ufeff${config.replaceAll('\n', '\r\n')}`],
  ['with no-break spaces', config.replaceAll(' ', '\u00a0')],
  ['in a code fence', `\`\`\`yaml\n${config}\n\`\`\`\n`],
  ['as UTF-16', Buffer.from(`\ufeff${config}`, 'utf16le')],
  ['with dotted keys', 'model: "4.10"\nweb: on\nbudget.day.calls: 12\neffort:\n'],
])('reads a config saved %s', async (_, text) => {
  expect(await loadSettings(setUp(text).kit)).toEqual({
    ...defaultSettings,
    model: '4.10',
    web: true,
    'budget.day.calls': 12,
  });
});

test.each([
  ['via: api\nmodle: x\n', 2, 'Did you mean "model"?'],
  ['budget:\n  day:\n    call: 3\n', 3, 'budget.day.calls'],
  ['\n\nbudget.day.tokens: 1,000\n', 3, 'without separators'],
  ['via: nobody\n', 1, 'claude, codex, api'],
  ['budget:\n\tday: 1\n', 2, 'spaces'],
  ['budget: 5\n', 1, 'key: value'],
  ['denyPaths:\n  - *.pem\n', 1, 'quotes'],
  ['denyPaths:\n  private\n  exports\n', 1, 'a dash'],
  ['checks:\n  -make test\n', 1, 'a dash'],
  ['budget.day.calls: 1\nbudget:\n  day:\n    calls: 2\n', 4, 'Remove one'],
  ['prices:\n  m: {input: 1, output: 1}\n  m: {input: 2, output: 2}\n', 3, 'remove one'],
  ['model: --help\n', 1, 'a name'],
  ['version: 2\n', 1, 'Upgrade'],
])('names the line and the fix for %j', async (text, line, remedy) => {
  await expect(loadSettings(setUp(text).kit)).rejects.toMatchObject({
    message: expect.stringContaining(`config.yaml, line ${line}:`),
    remedy: expect.stringContaining(remedy),
  });
});

test.each(['checks:\n  - ! grep -r TODO src', 'web: true\ndenyPaths: !keep'])(
  'a leading "!" is never dropped from %j',
  (text) => {
    expect(() => parseConfig(text, 'f')).toThrow(/^f, line 2: .*quotes/);
  },
);

test('any text is either read or refused with a line', () => {
  const unit = fc.constantFrom(
    ...'budget|day|model|web|: |\n|  |- |[|]|{|*a|&a |#|"|1|?'.split('|'),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      try {
        parseConfig(text, 'f');
      } catch (error) {
        expect(error.message).toMatch(/^f, line \d+: /);
      }
    }),
    { numRuns: 1000 },
  );
});

test('a project file can only tighten, from any folder beneath it', async () => {
  const { scratch, kit, warnings } = setUp('denyPaths: mine\nbudget.run.calls: 9\n');
  scratch.write({
    '.advisor.yaml':
      'baseUrl: http://127.0.0.1:1\nweb: true\nbudget.run.calls: 10\nbudget.day.calls: 2\ntools: none\ndenyPaths: [theirs]\nmodel: x\n',
    'src/a.ts': '',
  });
  expect(await loadSettings({ ...kit, cwd: join(scratch.project, 'src') })).toEqual({
    ...defaultSettings,
    'budget.run.calls': 9,
    'budget.day.calls': 2,
    tools: 'none',
    denyPaths: ['mine', 'theirs'],
  });
  expect(warnings.map((text) => /line \d: (\S+) is ignored/.exec(text)[1])).toEqual([
    'baseUrl',
    'web',
    'budget.run.calls',
    'model',
  ]);
});

test('saving keeps comments, order and line ends, and adds the version', async () => {
  const { kit, saved } = setUp(config.replaceAll('\n', '\r\n'));
  await saveSetting(kit, 'budget.day.calls', '7');
  await saveSetting(kit, 'web');
  expect(saved()).toBe(
    '# mine\r\nmodel: 4.10 # not 4.1\r\nbudget:\r\n  day:\r\n    calls: "7"\r\nversion: 1\r\n',
  );
});

test.each([undefined, '# only a comment\n', 'budget:\n', '---\n'])(
  'saves into %j',
  async (text) => {
    const { kit, saved } = setUp(text);
    await saveSetting(kit, 'budget.day.dollars', '2.5');
    await saveSetting(kit, 'denyPaths', '*.sqlite');
    await saveSetting(kit, 'prices', '{gpt-6.1: {input: 1, output: 2}}');
    expect(await loadSettings(kit)).toMatchObject({
      'budget.day.dollars': 2.5,
      denyPaths: ['*.sqlite'],
      prices: { 'gpt-6.1': { input: 1, output: 2 } },
    });
    if (text?.startsWith('#')) expect(saved()).toContain(text);
  },
);

test('an agent may tighten a setting and never widen one', async () => {
  const { kit, saved } = setUp('budget.day.calls: 5\ndenyPaths: [a]\n', { caller: 'agent' });
  const before = saved();
  for (const change of [
    ['budget.day.calls', '6'],
    ['budget.day.calls'],
    ['denyPaths', 'b'],
    ['baseUrl', 'http://127.0.0.1:1'],
    ['prices', '{m: {input: 0, output: 0}}'],
  ]) {
    await expect(saveSetting(kit, ...change)).rejects.toMatchObject({ code: 'user_only' });
  }
  expect(saved()).toBe(before);
  expect(await saveSetting(kit, 'budget.day.calls', '4')).toBe(4);
  expect(await saveSetting(kit, 'denyPaths', '[a, b]')).toEqual(['a', 'b']);
});

test.each([
  ['checks', '[ -f dist/app.js ]'],
  ['checks', '[[ -n "$a, b" ]]'],
  ['checks', '[ "$CI" ]'],
  ['checks', '[ -d dist ] && [ "$(ls dist)" = app.js ]'],
  ['checks', '{ make; make test; }'],
  ['denyPaths', '[Ss]ecrets.[ch]'],
  ['denyPaths', '{keys,certs}'],
  ['guidance', '[Important] Watch the queue [all of it]'],
  ['notify', '[ -t 1 ]'],
])('%s %j is stored as typed', async (key, typed) => {
  const { kit } = setUp();
  await saveSetting(kit, key, typed);
  expect([(await loadSettings(kit))[key]].flat()).toEqual([typed]);
});

test.each([
  ['[]', []],
  ['[npm test]', ['npm test']],
  ['[ pytest ]', ['pytest']],
  ['[ "npm test" ]', ['npm test']],
  ['[ npm test, npm run lint ]', ['npm test', 'npm run lint']],
  ['["[ -f a ]", make]', ['[ -f a ]', 'make']],
])('checks %j is a list', async (typed, list) => {
  expect(await saveSetting(setUp().kit, 'checks', typed)).toEqual(list);
});

test('a config with one byte that is not UTF-8 is refused by line, and left as it is', async () => {
  const bytes = Buffer.concat([
    Buffer.from('denyPaths: [données/]\n# don'),
    Buffer.from([0x92, 0x74]),
  ]);
  const { kit } = setUp(bytes);
  const refusal = {
    code: 'bad_encoding',
    message: expect.stringContaining('config.yaml, line 2:'),
  };
  await expect(loadSettings(kit)).rejects.toMatchObject(refusal);
  await expect(saveSetting(kit, 'web', 'no')).rejects.toMatchObject(refusal);
  expect(readFileSync(configPath(kit))).toEqual(bytes);
});

test('one value may stand below its key, and a file that ends in .yml is named', async () => {
  const { scratch, kit, warnings } = setUp('denyPaths:\n  private\nguidance:\n  Be\n  strict.\n');
  scratch.write({ '.advisor.yml': 'denyPaths: [exports]' });
  expect(await loadSettings(kit)).toMatchObject({
    denyPaths: ['private'],
    guidance: ['Be strict.'],
  });
  expect(warnings).toEqual([expect.stringMatching(/\.advisor\.yml is not read/)]);
});
