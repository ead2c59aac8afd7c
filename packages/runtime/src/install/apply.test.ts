import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { apply } from './apply.js';

function setUp(files = {}) {
  const scratch = useScratch(files);
  const kit = createKit({ env: scratch.env });
  const at = (name) => join(scratch.project, name);
  const run = `${kit.home}/hosts/h/hook`;
  return {
    ...scratch,
    at,
    read: (name) => readFileSync(at(name), 'utf8'),
    install: (...edits) => apply(kit, 'h', edits),
    file: (name, content) => ({ kind: 'file', path: at(name), content }),
    hook: (id) => ({
      kind: 'json',
      path: at('hooks.json'),
      at: ['Stop'],
      action: 'add',
      value: `${run} ${id}`,
    }),
    server: (timeout) => ({
      kind: 'toml',
      path: at('c.toml'),
      at: ['s', 'kit'],
      action: 'set',
      value: { run, timeout, tools: { ours: { ask: false } } },
    }),
    run,
  };
}

test('what install created goes again, with its folders', async () => {
  const { install, file, hook, project } = setUp();
  await install(file('skills/a/SKILL.md', 'x'), hook('one'));
  expect(await install(file('skills/a/SKILL.md', 'x'), hook('one'))).toEqual([]);
  await install();
  expect(readdirSync(project)).toEqual(['.git']);
});

test('a folder that two hosts share goes with the last of them', async () => {
  const { install, file, project, env } = setUp();
  const other = (...edits) => apply(createKit({ env }), 'other', edits);
  await install(file('skills/a/SKILL.md', 'x'));
  await other(file('skills/b/SKILL.md', 'y'));
  await install();
  await other();
  expect(readdirSync(project)).toEqual(['.git']);
});

test('an upgrade drops old files, and keeps each hook at its position', async () => {
  const { install, file, hook, read, write, at, run } = setUp({
    'hooks.json': '{"Stop":["first"]}',
  });
  await install(file('old.md', '1'), file('same.md', '1'), hook('a'), hook('b'));
  write({ 'hooks.json': read('hooks.json').replace(']', ',"last"]') });

  await install(file('same.md', '2'), hook('a'), hook('c'));

  expect(JSON.parse(read('hooks.json')).Stop).toEqual(['first', `${run} a`, `${run} c`, 'last']);
  expect([existsSync(at('old.md')), read('same.md')]).toEqual([false, '2']);
  await install();
  expect(read('hooks.json')).toBe('{"Stop":["first","last"]}');
});

test('a file that was there comes back, and one that the user edited is left alone', async () => {
  const { install, file, read, write } = setUp({ 'theirs.md': 'mine' });
  await install(file('theirs.md', '1'), file('ours.md', '1'));
  write({ 'ours.md': 'edited' });
  const upgrade = await install(file('theirs.md', '2'), file('ours.md', '2'));
  expect(upgrade.map(({ action }) => action)).toEqual(['edit', 'keep']);
  await install();
  expect([read('theirs.md'), read('ours.md')]).toEqual(['mine', 'edited']);
});

test("the user's keys in our table survive an upgrade, and leave with the table", async () => {
  const { install, server, read, write } = setUp({ 'c.toml': 'a = 1\n' });
  await install(server(1));
  write({ 'c.toml': read('c.toml').replace('timeout', 'enabled = false\ntimeout') });
  expect(await install(server(1))).toEqual([]);
  await install(server(2));
  expect(read('c.toml')).toMatch(/enabled = false.*timeout = 2/s);
  await install();
  expect(read('c.toml').trimEnd()).toBe('a = 1');
});

test.each(['\n', '\r\n'])(
  "a tool's setting survives an upgrade, and the comments after our table survive all (%j)",
  async (newline) => {
    const lines = (...them) => them.map((line) => line + newline).join('');
    const { install, server, read, write } = setUp({ 'c.toml': lines('a = 1') });
    await install(server(1));
    const theirs = lines('# about z', '[z]', 'b = 2');
    const setting = lines('[s."kit".tools.consult]', 'ask = true', '', '# [old]', '');
    write({ 'c.toml': read('c.toml') + setting + theirs });
    expect(await install(server(1))).toEqual([]);
    await install(server(2));
    expect(read('c.toml')).toContain(lines('[s.kit.tools.consult]', 'ask = true'));
    await install();
    expect(read('c.toml').trimEnd()).toBe((lines('a = 1', '', '# [old]', '') + theirs).trimEnd());
  },
);

test.each([
  ['a timeout', (group) => Object.assign(group.hooks[0], { timeout: 5 }), []],
  ['a hook of their own', (group) => group.hooks.push({ command: 'say' }), [{ command: 'say' }]],
])('a hook that the user gave %s is never doubled or left behind', async (_, edit, theirs) => {
  const { install, hook, read, write, run } = setUp({ 'hooks.json': '{"Stop":[]}' });
  const entry = { ...hook(), value: { hooks: [{ command: `${run} stop` }] } };
  const hooks = () => JSON.parse(read('hooks.json')).Stop.flatMap((group) => group.hooks);
  function editOurs() {
    const data = JSON.parse(read('hooks.json'));
    edit(data.Stop[0]);
    write({ 'hooks.json': JSON.stringify(data) });
  }
  await install(entry);
  editOurs();
  await install(entry);
  expect(hooks()).toEqual([...entry.value.hooks, ...theirs]);
  editOurs();
  await install();
  expect(hooks()).toEqual([...theirs, ...theirs]);
});

test('a config that the user has since moved behind a link loses our entries, and keeps the link', async () => {
  const { install, hook, at, read } = setUp();
  await install(hook('a'));
  renameSync(at('hooks.json'), at('dotfile.json'));
  symlinkSync('dotfile.json', at('hooks.json'));
  await install();
  expect([read('hooks.json'), read('dotfile.json')]).toEqual(['{}\n', '{}\n']);
});

test('a config that cannot be written is named, and what was done can be undone', async () => {
  const { install, file, hook, at } = setUp();
  symlinkSync('unmounted/hooks.json', at('hooks.json'));
  await expect(install(file('first.md', 'x'), hook('a'))).rejects.toThrow(
    `Cannot write ${at('hooks.json')} (ENOENT), so this stopped partway.`,
  );
  await install();
  expect(existsSync(at('first.md'))).toBe(false);
});

test('an item that the user had already is not ours to remove', async () => {
  const { install, at, read } = setUp({ 'c.yaml': 'on: [kit]\n' });
  await install({ kind: 'yaml', path: at('c.yaml'), at: ['on'], action: 'add', value: 'kit' });
  await install();
  expect(read('c.yaml')).toBe('on: [kit]\n');
});

test('after the receipt is lost, a new install takes over its old entries', async () => {
  const { install, hook, server, read, advisorHome } = setUp({
    'hooks.json': '{"Stop":["x"]}',
    'c.toml': 'a = 1\n',
  });
  await install(hook('a'), server(1));
  rmSync(advisorHome, { recursive: true });
  await install(hook('a'), server(2));
  await install();
  expect(read('hooks.json') + read('c.toml')).not.toContain(advisorHome);
});

test('a link, a mode and a byte order mark are kept', async () => {
  const before = '\ufeff{"Stop": []}';
  const { install, hook, at, read } = setUp({ 'dotfiles/hooks.json': before });
  chmodSync(at('dotfiles/hooks.json'), 0o640);
  symlinkSync('dotfiles/hooks.json', at('hooks.json'));
  await install(hook('a'));
  expect(read('dotfiles/hooks.json')).toMatch(/^\ufeff.*hook a/s);
  await install();
  expect(lstatSync(at('hooks.json')).isSymbolicLink()).toBe(true);
  expect([read('hooks.json'), statSync(at('hooks.json')).mode & 0o777]).toEqual([before, 0o640]);
});

test.each(
  [
    ['a = 1\nkey = "secret-value\n', 'on line 2'],
    [Buffer.from('\ufeffa = 1', 'utf16le'), 'not UTF-8'],
    ['#'.repeat(20_000_001), 'more than 20,000,000 bytes'],
  ].map(([content, cause]) => ({ content, cause })),
)('a bad config stops it all: $cause', async ({ content, cause }) => {
  const { install, file, server, at, write } = setUp();
  write({ 'c.toml': content });
  const error = await install(file('first.md', 'x'), server(1)).catch((it) => it);
  expect(error.message).toMatch(new RegExp(`^${at('c.toml')} .*${cause}`));
  expect(error.message).not.toContain('secret-value');
  expect(existsSync(at('first.md'))).toBe(false);
  expect(readFileSync(at('c.toml')).equals(Buffer.from(content))).toBe(true);
});
