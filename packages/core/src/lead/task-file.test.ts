import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTaskFile } from './task-file.js';
import { syncTasks } from './tasks.js';

const titles = (text) => parseTaskFile(text).map((it) => (it.ticked ? `x ${it.title}` : it.title));

test('any bullet, box, indent and line ending gives the same tasks', () => {
  const bullets = [
    '- ',
    '* ',
    '+ ',
    '-',
    '• ',
    '– ',
    '1. ',
    '1.',
    '12) ',
    '(3) ',
    'a) ',
    'iv. ',
    '1.2 ',
    '-\t',
    '- 1. ',
    '-\u00a0',
    '> - ',
    '',
  ];
  const boxes = [
    ['[ ] ', '[x] '],
    ['[] ', '[X] '],
    ['[  ]', '[ x ]'],
    ['☐ ', '☑ '],
    ['\\[ \\] ', '[✓] '],
    ['[\u00a0] ', '✅ '],
  ];
  const pick = (items) => fc.constantFrom(...items);
  fc.assert(
    fc.property(
      pick(bullets),
      pick(boxes),
      pick(['', ' ', '    ', '\t']),
      pick(['\n', '\r\n', '\r', '  \n\n']),
      (bullet, [open, ticked], indent, eol) => {
        const lines = [`${open}Add login`, `${ticked}Fix [the] build`, `${open}Écrire 文档`];
        const text = `\ufeff# Plan${eol}${lines.map((line) => indent + bullet + line).join(eol)}`;
        expect(titles(text)).toEqual(['Add login', 'x Fix [the] build', 'Écrire 文档']);
      },
    ),
  );
});

test('keeps the headings, the nesting and the details', () => {
  const text = [
    '---\ntags:\n  - night\n---',
    'Sprint\n======',
    'Notes:\n- use pnpm',
    '## Auth',
    '- [ ] Add login\n  with a form\n  - see the mock-up\n  - [ ] Add its test',
    '  ```md\n  - [ ] an example\n  ```',
    '<!--\n- [ ] not tonight\n-->',
    '- Added in a hurry',
    '- Later\n    - [ ] Add logout',
    '- [ ] ~~Add SSO~~',
    '- [ ]',
    '* * *',
  ].join('\n');
  expect(parseTaskFile(text)).toMatchObject([
    {
      title: 'Add login',
      under: ['Sprint', 'Auth'],
      details: '  with a form\n  - see the mock-up',
    },
    { title: 'Add its test', parent: 0, details: expect.stringContaining('an example') },
    { title: 'Added in a hurry', parent: undefined },
    { title: 'Add logout', under: ['Sprint', 'Auth', 'Later'] },
    { title: 'Add SSO', ticked: true },
  ]);
});

test.each([
  [
    '1. Parser\n   - with tests\n2. [Docs](docs.md)\n3. [x](y) axis',
    ['Parser', '[Docs](docs.md)', '[x](y) axis'],
  ],
  ['## [ ] Parser\nUse a table.\n## [x] Docs\n## [ ] Tests', ['Parser', 'x Docs', 'Tests']],
  ['**Bold** words\n---\n2024 was long.\ne.g. this\n-5 degrees', []],
  ['- Parser\n- ~~Docs~~\n- ✅ Tests\n- Lexer', ['Parser', 'x Docs', 'x Tests', 'Lexer']],
  ['# A\n- [x] Parser\n# B\n- [ ] Docs\n\n- Lexer', ['x Parser', 'Docs', 'Lexer']],
  ['- [ ] Parser\n- [?] Docs\n- [~] Lexer', ['Parser', '[?] Docs', 'Lexer']],
  ['## Todo\n- Parser\n\n## Done\n- Docs\n\n## Notes\n- use pnpm', ['Parser', 'x Docs']],
  ['Done:\n- Docs\n\n**Context**\n- use pnpm\n\nTonight:\n- Parser', ['x Docs', 'Parser']],
  ['## Done\n- [ ] Parser\n## Notes\n- [ ] Docs', ['Parser', 'Docs']],
  [
    '- Docs (done)\n- DONE Lexer\n- ~~Tests~~ (in 4f2a)\n- ~~Redis~~ SQLite\n- Get it done',
    ['x Docs (done)', 'x DONE Lexer', 'x ~~Tests~~ (in 4f2a)', '~~Redis~~ SQLite', 'Get it done'],
  ],
  [
    '- **[x]** Docs\n- `[x]` Lexer\n- (x) Tests\n- ( ) Parser',
    ['x Docs', 'x Lexer', 'x Tests', 'Parser'],
  ],
  ['| Task | Done |\n|---|---|\n| Parser | [ ] |\n| Docs | [x] |', ['Parser', 'x Docs']],
  ['- Docs - DONE\n- Mark orders as DONE', ['x Docs - DONE', 'Mark orders as DONE']],
  ['TODO: Parser\nTask 2: Docs', ['Parser', 'Docs']],
  ['```\nnever closed\n- [ ] Parser', ['Parser']],
  ['<!-- never closed\n- [ ] Parser', ['Parser']],
])('reads %j', (text, wanted) => {
  expect(titles(text)).toEqual(wanted);
});

test('a heading replaces the one of its own level, in a file without a title too', () => {
  const text = '## API\n- [ ] A\n#### Auth\n- [ ] B\n#### Mail\n- [ ] C\n## UI\n- [ ] D';
  const places = parseTaskFile(text).map(({ under }) => under.join(' > '));
  expect(places).toEqual(['API', 'API > Auth', 'API > Mail', 'UI']);
});

function synced(...versions) {
  const step = { lead: { tasks: [] }, events: [] };
  for (const version of versions) {
    if (typeof version === 'string') syncTasks(step, parseTaskFile(version));
    else for (const task of step.lead.tasks) task.state = version[task.id] ?? task.state;
  }
  return step.lead.tasks.map(({ id, title, state }) => `${id} ${title} ${state}`);
}

test('a task keeps its number and its state while the file is edited around it', () => {
  const first = '1. [ ] A\n2. [ ] B\n3. [ ] C\n4. [ ] D';
  const edited = '# New\n- [ ] Z\n- [x] B\n- [x] A (done in abc123)\n- [x] D';
  expect(synced(first, { 1: 'finished', 2: 'active' }, edited)).toEqual([
    '5 Z open',
    '2 B active',
    '1 A (done in abc123) finished',
    '4 D ticked',
    '3 C removed',
  ]);
});

test('tasks with one title stay apart', () => {
  const before = '# API\n- [ ] Test\n# UI\n- [ ] Test';
  expect(synced(before, { 1: 'finished' }, '# UI\n- [ ] Test')).toEqual([
    '2 Test open',
    '1 Test finished',
  ]);
  expect(synced('- [ ] Ticket 1', { 1: 'finished' }, '- [ ] Ticket 12')[0]).toBe(
    '2 Ticket 12 open',
  );
});
