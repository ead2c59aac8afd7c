import fc from 'fast-check';
import { stringify as toToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { stringify as toYaml } from 'yaml';
import { loadFormat } from './config-file.js';
import { addEntry, locate, removeEntry } from './entries.js';

const item = { at: ['plugins', 'enabled'], action: 'add', value: 'advisor-kit' };
const table = {
  at: ['servers', 'advisor-kit'],
  action: 'set',
  value: { command: '/a b/run', args: ['mcp'] },
};
const tableInList = { at: ['keys', 'command'], action: 'add', value: { key: 'a', run: 'pair' } };

/** Adds the entry, lets the user edit the result, and takes the entry out. */
async function roundTrip(kind, before, entry, edit = (text) => text) {
  const format = await loadFormat(kind);
  const { text, undo } = addEntry(format, before, entry);
  const edited = edit(text);
  const place = locate(format.parse(edited), entry);
  return { added: text, after: removeEntry(format, edited, place, undo), format };
}

describe.each([
  ['json', '{}', item],
  ['json', '{"a":1,"plugins":{"enabled":["x"]}}', item],
  ['json', '{\r\n\t// mine\r\n\t"a": 1, // why\r\n\t"b": [1,2],\r\n}\r\n', table],
  ['json', '{ "plugins": { "enabled": [ ] } }\n', item],
  ['json', '{ "plugins": null }\n', item],
  ['json', '{"servers": {"advisor-kit":   {"command": "mine"}}}', table],
  ['json', '', table],
  ['toml', '', table],
  ['toml', 'a = 1 # no final newline', table],
  ['toml', '# mine\r\n[servers.other]\r\ncommand   = "x"\r\n\r\n\r\n', table],
  ['toml', 'big = 9007199254740993\nday = 2026-01-02\n[servers]\n', table],
  ['toml', 'servers = { other = { command = "x" } } # inline\n', table],
  ['toml', 'servers.other.command = "x"\n', table],
  ['toml', '[servers.advisor-kit]\ncommand = "mine" # old\n', table],
  ['toml', '[keys]\nprefix = "b"\n\n[[keys.command]]\nkey = "z"\n', tableInList],
  ['toml', '[plugins]\nenabled = ["x"] # mine\n', item],
  ['yaml', '', item],
  ['yaml', '# only a comment', item],
  ['yaml', 'model:\n    name: "x"   # mine\n', item],
  ['yaml', 'plugins:\n    disabled: [y]\nlast: 1', item],
  ['yaml', 'plugins:\r\n  enabled:\r\n  - x # mine\r\n\r\n# next\r\nlast: 1\r\n', item],
  ['yaml', 'plugins:\n  enabled: []\n', item],
  ['yaml', 'plugins: {enabled: [x, y, ]}\n', item],
  ['yaml', 'plugins:   # none yet\nlast: 1\n', item],
  ['yaml', 'plugins:\n  enabled:\n', item],
  ['yaml', 'plugins:\n    enabled: null # mine\n', item],
  ['yaml', 'plugins: {}\n', item],
  ['yaml', 'plugins: {enabled: null}\n', item],
  ['yaml', 'all: &all [x]\nplugins:\n  enabled: *all # mine\n', item],
  ['yaml', 'base: &base\n  enabled: [x]\nplugins: *base\n', item],
  ['yaml', 'servers:\n  advisor-kit:\n    command: mine\nlast: 1\n', table],
  ['json', '// only a comment\n', table],
  ['yaml', '---\ntext: |\n  two\n  lines\n...\n', table],
])('%s %j', (kind, before, entry) => {
  test('keeps its comments, and comes back byte for byte', async () => {
    const { added, after } = await roundTrip(kind, before, entry);
    for (const comment of before.match(/(#|\/\/) \w+/g) ?? []) expect(added).toContain(comment);
    expect(after).toBe(before);
  });

  test('keeps a line that the user put in between', async () => {
    const note = kind === 'json' ? '// note\n' : '# note\n';
    expect((await roundTrip(kind, before, entry, (text) => note + text)).after).toBe(note + before);
  });
});

test.each([
  [
    'yaml',
    'plugins:\n    enabled:\n    - x  # a\nb: 1\n',
    'plugins:\n    enabled:\n    - x  # a\n    - advisor-kit\nb: 1\n',
  ],
  ['yaml', 'plugins:\n  enabled: [x]  # a\n', 'plugins:\n  enabled: [x, advisor-kit]  # a\n'],
  ['json', '{"plugins":{"enabled":["x"]}}', '{"plugins":{"enabled":["x", "advisor-kit"]}}'],
  [
    'json',
    '{"plugins":{"enabled":[\n "x" // a\n]}}',
    '{"plugins":{"enabled":[\n "x", // a\n "advisor-kit"\n]}}',
  ],
])('an item joins a %s list in its own style', async (kind, before, expected) => {
  expect((await roundTrip(kind, before, item)).added).toBe(expected);
});

test.each([
  [
    'json',
    '{}\n',
    (text) => text.replace('"advisor-kit"', '"advisor-kit", "mine"'),
    item,
    { plugins: { enabled: ['mine'] } },
  ],
  ['json', '{"a":1}', (text) => JSON.stringify(JSON.parse(text), null, 4), table, { a: 1 }],
  [
    'yaml',
    'a: 1\n',
    (text) => `${text}    - mine\n`,
    item,
    { a: 1, plugins: { enabled: ['mine'] } },
  ],
  ['yaml', 'a: 1\n', () => 'plugins: {enabled: [advisor-kit]}\na: 2\n', item, { a: 2 }],
  [
    'toml',
    'a = 1\n',
    (text) => `${text.replace('[ "mcp" ]', '["mcp"]')}[servers.mine]\nb = 2\n`,
    table,
    { a: 1, servers: { mine: { b: 2 } } },
  ],
  ['toml', 'a = 1\n', (text) => text.replace('[ "mcp" ]', '["mcp"]'), table, { a: 1 }],
])(
  'an entry leaves a %s file that was rewritten around it',
  async (kind, before, edit, entry, data) => {
    const { after, format } = await roundTrip(kind, before, entry, edit);
    expect(format.parse(after)).toEqual(data);
  },
);

test('a key that holds something else is named, not replaced', async () => {
  await expect(roundTrip('yaml', 'plugins: off\n', item)).rejects.toThrow(
    'plugins does not hold keys',
  );
  await expect(roundTrip('json', '{"plugins":{"enabled":1}}', item)).rejects.toThrow(
    'plugins.enabled is not a list',
  );
});

const word = fc.stringMatching(/^[a-z][a-z #:"'-]{0,8}$/);
const leaf = fc.oneof(word, fc.integer(), fc.boolean(), fc.array(word, { maxLength: 3 }));
const plain = fc.dictionary(fc.constantFrom('a', 'b', 'c d'), leaf, { noNullPrototype: true });
const config = fc.record(
  {
    other: plain,
    servers: plain,
    plugins: fc.record({ enabled: fc.array(word), x: leaf }, { requiredKeys: [] }),
  },
  { requiredKeys: [] },
);
const writers = {
  json: (data, indent) => JSON.stringify(data, null, indent - 1),
  toml: (data) => toToml(data),
  yaml: (data, indent) => toYaml(data, { indent, indentSeq: indent > 2 }),
};

test.each(Object.keys(writers))('any %s config survives two entries in and out', async (kind) => {
  const format = await loadFormat(kind);
  fc.assert(
    fc.property(config, fc.integer({ min: 1, max: 4 }), fc.boolean(), (data, indent, crlf) => {
      const before = writers[kind](data, indent).replaceAll('\n', crlf ? '\r\n' : '\n');
      const first = addEntry(format, before, item);
      const second = addEntry(format, first.text, table);
      const out = (text, entry, { undo }) =>
        removeEntry(format, text, locate(format.parse(text), entry), undo);
      expect(out(out(second.text, table, second), item, first)).toBe(before);
    }),
  );
});

test('a YAML key that is given twice is refused, so that neither value is lost', async () => {
  await expect(
    roundTrip('yaml', 'plugins:\n  enabled: [a]\n  enabled: [b]\n', item),
  ).rejects.toThrow('"enabled" is given twice');
});

const noText = { offset: 0, added: '', replaced: '' };

test.each(Object.keys(writers))(
  'an entry enters a %s list at any place, and leaves it when its text is not found',
  async (kind) => {
    const format = await loadFormat(kind);
    fc.assert(
      fc.property(config, fc.integer({ min: 1, max: 4 }), fc.nat(3), (data, indent, index) => {
        const first = addEntry(format, writers[kind](data, indent), item, index);
        const second = addEntry(format, first.text, table);
        const out = (text, entry, { undo }) =>
          removeEntry(format, text, locate(format.parse(text), entry), { ...undo, ...noText });
        const after = format.parse(out(out(second.text, item, first), table, second)) ?? {};
        expect(after.plugins?.enabled ?? []).toEqual(data.plugins?.enabled ?? []);
        expect({ ...after.servers }).toEqual(data.servers ?? {});
      }),
    );
  },
);

test.each([
  ['["advisor-kit"]', '[]'],
  ['["a","advisor-kit"]', '["a"]'],
  ['["advisor-kit",]', '[]'],
  ['[\n  "a", // why\n  "advisor-kit"\n]', '[\n  "a" // why\n]'],
  ['[ // first\n  "advisor-kit" /* b */, "a"]', '[ // first\n /* b */ "a"]'],
])('an item leaves the JSON list %j, and the comments stay', async (before, after) => {
  expect((await loadFormat('json')).remove(before, [before.includes('"a",') ? 1 : 0])).toBe(after);
});
