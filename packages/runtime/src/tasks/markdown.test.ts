import fc from 'fast-check';
import { expect, test } from 'vitest';
import { taskText } from '../lead/prompt.js';
import { blockedIds, nextTask, syncTasks } from '../lead/tasks.js';
import { readTaskFile } from './markdown.js';

const parseTaskFile = (text) => readTaskFile(text).entries;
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
    else for (const task of step.lead.tasks) task.status = statusOf(version[task.id], task);
  }
  return step.lead.tasks.map(({ id, title, status }) => `${id} ${title} ${status.kind}`);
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

test('a task keeps its number when the file renumbers it or mends its title', () => {
  const before = '- [ ] 1. Parser\n- [ ] 2. Add the chekout page\n- [ ] T009 Docs';
  const after =
    '- [ ] 1. Lexer\n- [ ] 2. Parser\n- [ ] 3. Add the checkout page\n- [ ] T009 A manual';
  expect(synced(before, { 1: 'finished', 2: 'active' }, after)).toEqual([
    '4 1. Lexer open',
    '1 2. Parser finished',
    '2 3. Add the checkout page active',
    '3 T009 A manual open',
  ]);
});

test('a task heading is one task, and all below it is its details', () => {
  const { entries, leftOut } = readTaskFile(
    [
      '# Export\n## Overview\n- Users want CSV\n## Implementation Steps',
      '### Task 1: Add the writer\n\n**Files:**\n- Modify: a.go\n\n- [x] write it\n- [ ] test it',
      '#### Step 1: Quote\nAs in the RFC.',
      '### Task 2: Add the flag\n- [x] parse it',
      '### 3. Update the docs\n- [ ] README',
      '## Post-Completion\n- [ ] Tell the users',
    ].join('\n'),
  );
  expect(entries).toMatchObject([
    {
      title: 'Add the writer',
      label: '1',
      ticked: false,
      details:
        '**Files:**\n- Modify: a.go\n\n- [x] write it\n- [ ] test it\n#### Step 1: Quote\nAs in the RFC.',
    },
    { title: 'Add the flag', ticked: true },
    { title: '3. Update the docs', label: '3', ticked: false },
  ]);
  expect(leftOut.map(({ line, why }) => `${line} ${why}`)).toEqual([
    '3 a note',
    '19 under "Post-Completion"',
  ]);
});

test.each([
  ['## Task 1: Parser\n- fast\n- small\n## Task 2 - Docs\n- short', ['Parser', 'Docs']],
  ['## Task 1: API\n### Task 1.1: Read\n- a\n### Task 1.2: Write\n- b', ['Read', 'Write']],
  ['## **Task 1: Parser**\n## Task 2: Docs ✅\n## T003 Lexer', ['Parser', 'x Docs ✅', 'Lexer']],
  ['## Step 1: Setup\n- [ ] T001 Init\n- [ ] T002 Lint', ['T001 Init', 'T002 Lint']],
  ['## 1. Setup\n- [ ] 1.1 Init\n- [ ] 1.2 Lint', ['1.1 Init', '1.2 Lint']],
  ['## 1. Parser\n**Files:**\n- a.go\n\n- [ ] Write it', ['1. Parser']],
  ['## 1. Parser\nUse a table.\n## 2. Docs', ['1. Parser', '2. Docs']],
  ['## Parser\n**Files:**\n- Modify: a.go\n\n- [ ] Write it', ['Write it']],
  ['## Complete the API\n- Parser\n## Completed in week 9\n- Docs', ['Parser', 'x Docs']],
  ['- Parser\n## Completed in week 9\n- [2026-03-02] Added docs', ['Parser']],
  ['- [ ] Parser\n- [2026-03-02] Added docs', ['Parser']],
  ['- [2026-03-02] Ship it', ['[2026-03-02] Ship it']],
  [
    '- [ ]**Parser**\n- [ ] Future dates are refused\n  - [ ] Test',
    ['**Parser**', 'Future dates are refused', 'Test'],
  ],
])('reads the plan %j', (text, wanted) => {
  expect(titles(text)).toEqual(wanted);
});

test('prose and code below a box are its details, indented or not', () => {
  const text =
    '- [ ] A\n\nUse this:\n\n```js\n\n- [ ] x\n```\n\nFiles:\n- a.js\n\nLater:\n- [ ] B\n---\nBye.';
  expect(parseTaskFile(text).map(({ details }) => details)).toEqual([
    'Use this:\n\n```js\n\n- [ ] x\n```\n\nFiles:\n- a.js',
    '',
  ]);
});

test('what is not to be done is left out, with its line and the reason', () => {
  const { entries, leftOut } = readTaskFile(
    [
      '- [ ] Parser\n- [ ] ~~Dropped~~ (not needed)\n  because of X',
      '- [ ]* 2.2 Fuzz it\n  - [ ] Find a seed\n- [ ] T004 ~~Cache~~',
      '## Out of scope (v2)\n### Mobile\n- [ ] An app',
    ].join('\n'),
  );
  expect(entries).toMatchObject([{ title: 'Parser', details: '' }]);
  expect(leftOut.map(({ line, why }) => `${line} ${why}`)).toEqual([
    '2 struck out',
    '4 marked as optional',
    '5 marked as optional',
    '6 struck out',
    '9 under "Out of scope (v2)"',
  ]);
});

function statusOf(kind, task) {
  return kind ? { kind } : task.status;
}

function tasksOf(text, states = {}) {
  const step = { lead: { tasks: [] }, events: [] };
  syncTasks(step, parseTaskFile(text));
  return step.lead.tasks.map((task) => ({ ...task, status: statusOf(states[task.id], task) }));
}

test.each([
  ['- [ ] T001 A\n- [ ] T002 B\n- [ ] T003 C (depends on T001, T002)', [[], [], [1, 2]]],
  [
    '- [ ] T001 A\n- [ ] T001a B\n- [ ] T002 C\n- [ ] T003 after T001-T002',
    [[], [], [], [1, 2, 3]],
  ],
  ['## Task 2: A\n## Task 3: B\n**Depends on:** Task 2', [[], [1]]],
  ['- [ ] A\n- [ ] B\n  Blocked by: 1', [[], [1]]],
  ['- [ ] T001 A\n- [ ] T002 B\n## Dependencies\n- T001 blocks T002', [[], [1]]],
  ['1. A\n2. Give up after 1 try\n3. Needs 2\n4. Depends on 1 library', [[], [], [], []]],
])('reads the dependencies of %j', (text, wanted) => {
  expect(tasksOf(text).map(({ dependsOn = [] }) => dependsOn)).toEqual(wanted);
});

test('a task comes after those that it depends on, and waits while one is parked', () => {
  const text = '1. A (depends on 3)\n2. B (after task 1)\n3. C\n4. D';
  expect(nextTask(tasksOf(text)).id).toBe(3);
  expect([...blockedIds(tasksOf(text, { 3: 'parked' }))]).toEqual([1, 2]);
});

test("the file's own numbers are shown beside ours", () => {
  const numbered = tasksOf('2. Parser\n3. Docs', { 1: 'active' });
  expect(taskText(numbered[0])).toBe('Task 1 (2 in the file): Parser');
});

test('any text is read, and each task points at a line and at other tasks', () => {
  const parts = [
    '- ',
    '[ ] ',
    '[x] ',
    '## ',
    'Task 1: ',
    '\n',
    '\n',
    '  ',
    '```',
    '<!--',
    '-->',
    '---',
    'after T001',
    'T001 ',
    'Done:',
    '~~',
    '> ',
    '|',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 80, size: 'max' }), (picked) => {
      const text = picked.join('');
      const entries = parseTaskFile(text);
      for (const { title, line, parent, dependsOn } of entries) {
        expect(title).not.toBe('');
        expect(line).toBeLessThanOrEqual(text.split('\n').length);
        for (const index of [parent ?? 0, ...dependsOn]) expect(entries[index]).toBeDefined();
      }
    }),
    { seed: 7, numRuns: 500 },
  );
});
