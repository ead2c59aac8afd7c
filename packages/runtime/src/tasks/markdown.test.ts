import fc from 'fast-check';
import { expect, test } from 'vitest';
import { taskText } from '../lead/prompt.js';
import { blockedIds, nextTask, syncTasks } from '../lead/tasks.js';
import { readMarkdown } from './markdown.js';
import { taskBrief } from './task.js';
import { joinSources } from './task-list.js';

const read = (text) => joinSources([{ name: '/p/T.md', ...readMarkdown(text, 'T.md') }], '/p');
const parseTaskFile = (text) => read(text).tasks;
const leftOutOf = (text) => read(text).sources[0].leftOut.map(({ line, why }) => `${line} ${why}`);
const titles = (text) => parseTaskFile(text).map((it) => (it.done ? `x ${it.title}` : it.title));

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
    { title: 'Add its test', parent: 1, details: expect.stringContaining('an example') },
    { title: 'Add logout', under: ['Sprint', 'Auth', 'Later'] },
    { title: 'Add SSO', done: true },
  ]);
});

test.each([
  [
    '1. Parser\n   - with tests\n2. [Docs](docs.md)\n3. [x](y) axis',
    ['Parser', '[Docs](docs.md)', '[x](y) axis'],
  ],
  ['## [ ] Parser\nUse a table.\n## [x] Docs\n## [ ] Tests', ['Parser', 'x Docs', 'Tests']],
  ['- Parser\n- ~~Docs~~\n- ✅ Tests\n- Lexer', ['Parser', 'x Docs', 'x Tests', 'Lexer']],
  ['# A\n- [x] Parser\n# B\n- [ ] Docs\n\n- Lexer', ['x Parser', 'Docs']],
  ['- [ ] Parser\n- [?] Docs\n- [~] Lexer', ['Parser', 'Lexer']],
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
    if (typeof version === 'string') syncTasks(step, read(version));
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
  const text = [
    '# Export\n## Overview\n- Users want CSV\n## Implementation Steps',
    '### Task 1: Add the writer\n\n**Files:**\n- Modify: a.go\n\n- [x] write it\n- [ ] test it',
    '#### Step 1: Quote\nAs in the RFC.',
    '### Task 2: Add the flag\n- [x] parse it',
    '### 3. Update the docs\n- [ ] README',
    '## Post-Completion\n- [ ] Tell the users',
  ].join('\n');
  expect(parseTaskFile(text)).toMatchObject([
    {
      title: 'Add the writer',
      label: '1',
      done: false,
      details:
        '**Files:**\n- Modify: a.go\n\n- [x] write it\n- [ ] test it\n#### Step 1: Quote\nAs in the RFC.',
    },
    { title: 'Add the flag', done: true },
    { title: '3. Update the docs', label: '3', done: false },
  ]);
  expect(leftOutOf(text)).toEqual(['19 under "Post-Completion"']);
});

test.each([
  ['## Task 1: Parser\n- fast\n- small\n## Task 2 - Docs\n- short', ['Parser', 'Docs']],
  ['## Task 1: API\n### Task 1.1: Read\n- a\n### Task 1.2: Write\n- b', ['Read', 'Write']],
  [
    '## **Task 1: Parser**\n## Task 2: Docs ✅\n## T003 Lexer',
    ['Parser', 'x Docs ✅', 'T003 Lexer'],
  ],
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
  const text = [
    '- [ ] Parser\n- [ ] ~~Dropped~~ (not needed)\n  because of X',
    '- [ ]* 2.2 Fuzz it\n  - [ ] Find a seed\n- [ ] T004 ~~Cache~~',
    '## Out of scope (v2)\n### Mobile\n- [ ] An app',
  ].join('\n');
  expect(parseTaskFile(text)).toMatchObject([{ title: 'Parser', details: '' }]);
  expect(leftOutOf(text)).toEqual([
    '2 struck out',
    '4 marked as optional',

    '6 struck out',
    '9 under "Out of scope (v2)"',
  ]);
});

function statusOf(kind, task) {
  return kind ? { kind } : task.status;
}

function tasksOf(text, states = {}) {
  const step = { lead: { tasks: [] }, events: [] };
  syncTasks(step, read(text));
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

const specKit = `# Tasks: Cart
Read plan.md first.
## Phase 1: Setup
- [ ] T001 Make the folders
- [ ] T002 [P] Add a linter
- [ ] T003 [P] Add a formatter

**Checkpoint**: the project builds
## Phase 2: Totals
**Goal**: a cart knows its total
### Tests
- [ ] T004 [P] Test the total
  - [ ] with an empty cart
### Code
- [ ] T005 [P] Add the total
- [ ] T006 Round it
## Validation
- [ ] All contracts have tests`;

test('both models get the context that applies, the path and the other titles', () => {
  const list = read(specKit);
  const brief = taskBrief(list, list.tasks[4]);
  for (const text of [
    'Read plan.md first.',
    'a cart knows its total',
    '/p/T.md',
    'Test the total',
  ]) {
    expect(brief).toContain(text);
  }
  expect(brief).not.toMatch(/the project builds|an empty cart/);
  expect(taskBrief(list, list.tasks[0])).toContain('the project builds');
  expect(leftOutOf(specKit)).toEqual([expect.stringMatching(/^18 read as context/)]);
});

test.each([
  [specKit, [1, 2, 2, 3, 4, 5]],
  ['## Phase 1\n- [ ] A\n- [ ] B\n## Phase 2\n- [ ] C', [1, 1, 2]],
  ['**Phase 1: API**\n- [ ] A\n\n**Phase 2: UI**\n- [ ] B\n- [ ] C', [1, 2, 2]],
  ['## Task 1: A\n## Task 2: B', [1, 2]],
  ['## Milestones\n- [ ] A', [undefined]],
  ['## Phase 1\n- [ ] T001 A (needs T002)\n## Phase 2\n- [ ] T002 B', [2, 2]],
  ['## Task 1: A\n## Task 2: B\n## Task 3: C\nDepends on: 1, 2', [undefined, undefined, undefined]],
  ['## API\n- [ ] A\n## UI\n- [ ] B', [undefined, undefined]],
  ['## Task 1: A\nMend the table after Task 2 if need be.\n## Task 2: B', [1, 2]],
  ['- [ ] Task 1: Store\n  - [ ] Create it\n  - [ ] Test it', [1, 2]],
])('finds what may run together in %j', (text, stages) => {
  expect(parseTaskFile(text).map(({ stage }) => stage)).toEqual(stages);
});

test.each([
  ['- [ ] 2. Service\n  - [ ] 2.1 Read\n  - [ ] 2.2 Write', ['2.1 Read', '2.2 Write']],
  ['- [ ] 2. Service\n- [x] 2.1 Read\n- [ ] 2.2 Write', ['x 2.1 Read', '2.2 Write']],
  ['- [ ] Task 1: Service (AC: 1)\n  - [ ] Read\n  - [ ] Write', ['Read', 'Write']],
  ['- [ ] 1. Model\n  - Add the fields\n- [ ] 1.1 Fuzz it', ['1. Model', '1.1 Fuzz it']],
  ['- [-] 2.1 Started\n- [-] Cancelled', ['2.1 Started', 'x Cancelled']],
  ['- [ ] 1. Model\n  - [ ]* 1.1 Fuzz it', ['1. Model']],
  ['- [ ] Login\n  - Acceptance criteria:\n    - [ ] A\n    - [ ] B', ['Login']],
  ['## Overview\n- [ ] Agreed\n## Steps\n### Task 1: A\n- [ ] a', ['A']],
  ['1. Read the spec\n- [x] A\n- [ ] B', ['x A', 'B']],
  ['## Task 1: A\nExpected:\n- ✅ it passes', ['A']],
  ['**Task 1: A**\n- a\n\n**Task 2: B**\n**Status:** Done', ['A', 'x B']],
  ['# Story 1.1: Login\n## Acceptance Criteria\n- [ ] A\n## Tasks\n- [ ] B', ['B']],
  ['# Add login\nWith a form.\n## Acceptance criteria\n- [ ] A\n- [ ] B', ['Add login']],
  [
    '# PRD\n## US-001: A\n**Acceptance Criteria:**\n- [x] a\n## US-002: B',
    ['x US-001: A', 'US-002: B'],
  ],
  [
    '## 1 Setup\n### 1.1 Install\n```\nnpm i\n```\n### 1.2 Tune\n- fast',
    ['1.1 Install', '1.2 Tune'],
  ],
  ['## A\n### 1.1 B\nFiles: b.js\n- [ ] b\n## C\n### 2.1 D\n- [ ] d', ['1.1 B', '2.1 D']],
  ['| # | 任务 | 模块 |\n|-|-|-|\n| **T1** | 解析 | `config/parse.rs` |', ['解析']],
  ['## Phase 1 ✅\n- A\n## Phase 2\n- B\n## Phase 3 ✅\n- C', ['x A', 'B', 'C']],
  ['Non-goals:\n\n- [ ] A\n- [ ] B\n\n- [ ] C', ['C']],
  ['## Task 1: A\n```md\nRun:\n```sh\nx\n```\n## Task 7: Quoted\n```\n\n## Task 2: B', ['A', 'B']],
  ['| Task | Status |\n|-|-|\n| A | ✅ |\n| B | ❌ |\n| C | Cancelled |', ['x A', 'B']],
])('finds the one kind of task in %j', (text, wanted) => {
  expect(titles(text)).toEqual(wanted);
});

test.each([
  ['### 1.1 Install\n```\nnpm i\n```\n### 1.2 Tune\n- [ ] A', 1],
  ['- [ ] A\n- B', 2],
  ['## Phase 1\n- [ ] A\n## Phase 2\nMigrate the hooks.', 3],
  ['- [ ] A\n\n| Task | Status |\n|-|-|\n| B | ❌ |', 5],
  ['- [ ] A\n  Check: npm test', 2],
  ['- [ ] A\n  Check: `total()` is `3`', 2],
])('names what it does not use of %j', (text, line) => {
  expect(read(text).sources[0].leftOut).toMatchObject([{ line }]);
  expect(parseTaskFile(text)[0].check).toBeUndefined();
});

test.each([
  '- [ ] A\n  Check: `npm t -- a_b*`\n  Files: `a.js`, b/c.js\n  Tier: capable',
  '- [ ] A\n  - **Check:** `npm t -- a_b*`\n  - files:\n    - a.js\n    - b/c.js\n  - Tier: judgment',
  '## Task 1: A\n**Files:**\n- Modify: `a.js:3-9`\n- Create: b/c.js\n\n**Tier**: Capable\nCHECK: `npm t -- a_b*`.\n---',
  '| Task | Check | Files | Tier |\n|-|-|-|-|\n| A | `npm t -- a_b*` | a.js, b/c.js | capable |',
])('reads the check, files and tier of %j', (text) => {
  expect(parseTaskFile(text)).toMatchObject([
    { check: 'npm t -- a_b*', files: ['a.js', 'b/c.js'], tier: 'capable' },
  ]);
});

test("a check in an example is not the task's, and a group's check goes to its last part", () => {
  const text =
    '- [ ] 1. G\n  Check: `g`\n  - [ ] 1.1 A\n    ```\n    Check: `x`\n    ```\n  - [ ] 1.2 B';
  expect(parseTaskFile(text)).toMatchObject([{ check: undefined }, { check: 'g', needs: [1] }]);
});

test.each(['PF-2', 'ENG-10422', '#12', 'T7', 'US-001'])(
  'keeps the id %s, and orders by it',
  (id) => {
    for (const first of [`${id} A`, `[${id}] A`, `**${id}**: A`]) {
      expect(parseTaskFile(`- [ ] B (depends on ${id})\n- [ ] ${first}`)).toMatchObject([
        { needs: [2], label: undefined },
        { label: id },
      ]);
    }
  },
);

test('a task that needs a group needs its parts, and its parts need what the group needs', () => {
  const text =
    '- [ ] 1. A\n- [ ] 2. G (after task 1)\n- [ ] 2.1 B\n- [ ] 2.2 C\n- [ ] 3. D\n  Needs: 2';
  expect(parseTaskFile(text).map(({ needs }) => needs)).toEqual([[], [1], [1], [2, 3]]);
});

test('a key outlasts ticks and moves, but not a change of the work', () => {
  const keyOf = (text) => parseTaskFile(text).at(-1).key;
  expect(keyOf('- [ ] 1. Z\n- [x] 2. Fix lint\n  in a.js')).toBe(
    keyOf('- [ ] 1. Fix lint\n  in a.js'),
  );
  expect(keyOf('- [ ] Fix lint\n  in a.js')).not.toBe(keyOf('- [ ] Fix lint\n  in b.js'));
  expect(keyOf('- [ ] T001 Parser')).not.toBe(keyOf('- [ ] T001 Lexer'));
  expect(keyOf('- [ ] Test\n- [ ] Test')).not.toBe(keyOf('- [ ] Test'));
});

test.each([
  ['**Bold** words\n---\n2024 was long.\ne.g. this\n-5 degrees', 'no_tasks'],
  ['| Name | Owner |\n|-|-|\n| Cart | Ann |', 'ambiguous_tasks'],
  [
    `# Plan${['Scope', 'Aims', 'Map', 'Order', 'Team', 'Risks', 'Exit criteria'].map((it) => `\n## ${it}\n- a`).join('')}`,
    'ambiguous_tasks',
  ],
  [
    '# Shop\nA shop.\n\nIt is small.\n## Features\nIt has:\n- a cart\n\nAnd more.\n## Install\nRun it.\n\n```\nnpm i\n```\n- on Linux',
    'ambiguous_tasks',
  ],
])('refuses %j', (text, code) => {
  expect(() => read(text)).toThrow(expect.objectContaining({ code }));
});

test('any text is read with every line accounted for, or is refused with a remedy', () => {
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
      let list: ReturnType<typeof read>;
      try {
        list = read(text);
      } catch (error) {
        expect(error.remedy).toBeTruthy();
        return;
      }
      for (const [at, line] of text.split('\n').entries()) {
        const spans = list.sources[0].lines.filter(({ from, to }) => from <= at + 1 && at < to);
        if (line.trim()) expect(spans).toHaveLength(1);
      }
      for (const { title, needs } of list.tasks) {
        expect(title).not.toBe('');
        for (const id of needs) expect(list.tasks[id - 1]).toBeDefined();
      }
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('a list below "State:" is no status, but a single item is', () => {
  const plan =
    '## Task 1: Cart\n**State (client):**\n- the lines\n- the total\n## Task 2: Pay\n**Status:**\n- done';
  expect(titles(plan)).toEqual(['Cart', 'x Pay']);
});

test('a "Done" section within another is no status of it', () => {
  expect(titles('# Shop\n## Soon\n- Cart\n## Later\n- Pay\n### Done\n- Login')).toEqual([
    'Cart',
    'Pay',
    'x Login',
  ]);
});

test('where phases hold items with ids, those are the steps, and the lists around them are context', () => {
  const plan =
    '- Keep commits small\n## Phase 1\n- T1.1 Cart\n- T1.2 Pay\n- Tidy up\n## Phase 2\n- T2.1 Ship\n- T2.2 Bill\n## On order\n- Go from the top';
  const tasks = parseTaskFile(plan);
  expect(tasks.map(({ line }) => line)).toEqual([3, 4, 5, 7, 8]);
  expect(tasks.map(({ stage }) => stage)).toEqual([1, 2, 3, 4, 5]);
});

test("a phase's numbered rows are tasks, whatever the columns are called", () => {
  const table = (row) => `| Nr | Aufgabe |\n|---|---|\n| ${row} |\n`;
  expect(
    titles(`## Phase 1\n${table('1.1 | Korb')}## Versionen\n${table('2.0 | Herbst')}`),
  ).toEqual(['Korb']);
});

test('a log whose entries fill in one form is refused', () => {
  const entry = (name) => `## ${name}\n- Aim: speed\n- Tried: a cache\n- Outcome: no gain\n`;
  expect(() => read(['Monday', 'Tuesday', 'Friday'].map(entry).join(''))).toThrow(
    'reads as a document',
  );
});

test('a deferred phase is left out, and weeks run in order', () => {
  const plan =
    '## Week 1\n- [ ] Cart\n## Week 2\n- [ ] Pay\n## Deferred Phase 3: Gifts\n- [ ] Wrap';
  expect(parseTaskFile(plan)).toMatchObject([
    { title: 'Cart', stage: 1 },
    { title: 'Pay', stage: 2 },
  ]);
});

test('bare lines are refused for what they lack', () => {
  expect(() => read('Add a cart\nTake payments')).toThrow('no bullet or box');
});

test.each([
  ['1.) Cart\n2.) Pay', ['Cart', 'Pay']],
  ['- Add a cart.\nDone\n- Login\n\nNotes\n- Use pnpm', ['Add a cart.', 'x Login']],
  ['- Add a page for the\nNotes\n- Pay', ['Add a page for the', 'Pay']],
  ['## Task 1: Cart\n### Task 1 notes\n## Task 2 Pay\n## Links\n### Task 1 links', ['Cart', 'Pay']],
  ['## A\n### Task 1: Cart\n## B\n### Task 1: Pay', ['Cart', 'Pay']],
])('tells tasks from the titles around them in %j', (text, wanted) => {
  expect(titles(text)).toEqual(wanted);
});

test("a document's own status does not make tasks of its chapters", () => {
  const milestone = (n) => `### Milestone ${n}\nDone when:\n- it builds\n`;
  const plan = `## About\nStatus: active\n## 1. Aim\n## 2. Work\n${milestone(1)}${milestone(2)}## 3. Risks`;
  expect(parseTaskFile(plan)).toMatchObject([
    { title: 'Milestone 1', stage: 1 },
    { title: 'Milestone 2', stage: 2 },
  ]);
});
