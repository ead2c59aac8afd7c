import { chmodSync } from 'node:fs';
import { defaultSettings } from '@advisor-kit/core/settings';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { runCommands } from '../workspace/checks.js';
import { previewOf, renderTaskPreview, startNotices } from './account.js';
import { loadTasks } from './load.js';
import { taskBrief } from './task.js';

function load(files, ...sources) {
  const texts = Object.entries(files).map(([name, it]) => [
    name,
    typeof it === 'string' ? it : JSON.stringify(it, null, 2),
  ]);
  const { env, project } = useScratch(Object.fromEntries(texts));
  if (files['bin/gh']) chmodSync(`${project}/bin/gh`, 0o755);
  const kit = createKit({ env: { ...env, PATH: `${project}/bin:${env.PATH}` }, cwd: project });
  return loadTasks(kit, sources.length > 0 ? sources : Object.keys(files));
}

const preview = (text) => load({ 'TASKS.md': text });
const jsonLines = (...records) => records.map((it) => `${JSON.stringify(it)}\n`).join('');
const outline = ({ tasks }) =>
  tasks.map(
    ({ label, done, needs }) =>
      `${done ? 'x ' : ''}${label}${needs.map((id) => `<${tasks[id - 1].label}`).join('')}`,
  );

test.each([
  ['1. A (depends on 2)\n2. B (depends on 1)', '1 (line 1) needs 2 (line 2) needs 1 (line 1)'],
  [
    '- [ ] T001 A (after T003)\n- [ ] T002 B (needs T001)\n- [ ] T003 C (needs T002)',
    'T003 (line 3)',
  ],
  ['- [ ] T001 A\n- [ ] T002 B\n## Order\n- T001 blocks T002\n- T002 blocks T001', 'T002 (line 2)'],
])('refuses the cycle in %j', async (text, named) => {
  await expect(preview(text)).rejects.toMatchObject({
    code: 'dependency_cycle',
    message: expect.stringContaining(named),
  });
});

test.each([
  '- [x] T001 A (depends on T002)\n- [ ] T002 B (depends on T001)',
  '## Task 1: A\nTask 3 depends on Task 2.\n## Task 2: B\nDepends on Task 1\n## Task 3: C',
  '- [ ] T001 Build it, which requires ES2020\n- [ ] T002 Give up after 3 tries',
])('has nothing to say of %j', async (text) => {
  expect(startNotices(await preview(text))).toEqual([]);
});

test.each([
  ['- [ ] T001 A\n- [ ] T002 B (depends on T001, T099)', 'T099'],
  ['- [ ] T001 A\n- [ ] T002 B (after T001-T099)', 'T099'],
  ['- [ ] T001 A\n- [ ] T002 B\n## Order\n- T099 blocks T002', 'T099'],
  ['- [ ] A\n- [ ] B (blocked by PF-2)', 'PF-2'],
  ['1. A\n2. B, after task 7', '7'],
])('names the unknown dependency in %j', async (text, name) => {
  const list = await preview(text);
  expect(list.tasks[1].unknownDependencies).toEqual([name]);
  expect(renderTaskPreview(previewOf(list))).toContain(`${name} not in the file`);
  expect(startNotices(list)).toEqual([expect.stringContaining(`no such task: ${name} (line 2)`)]);
});

test("Ralph's stories go one at a time by priority, with their criteria", async () => {
  const list = await load({
    'prd.json': {
      description: 'A shop for cheese',
      userStories: [
        {
          id: 'US-2',
          title: 'Pay',
          priority: 2,
          passes: false,
          acceptanceCriteria: ['By card'],
          notes: 'Use cents',
        },
        { id: 'US-1', title: 'Cart', priority: 1, passes: true },
      ],
    },
  });
  expect(outline(list)).toEqual(['x US-1', 'US-2']);
  expect(list.tasks.map(({ stage }) => stage)).toEqual([1, 2]);
  expect(taskBrief(list, list.tasks[1])).toMatch(/Use cents.*By card.*A shop for cheese/s);
});

test("Task Master's current tag is read, with subtasks in place of their task", async () => {
  const subtasks = [
    { id: 1, title: 'Read', status: 'pending' },
    { id: 2, title: 'Write', status: 'pending', dependencies: [1] },
  ];
  const tasks = [
    { id: 1, title: 'Init', status: 'done' },
    {
      id: 2,
      title: 'Store',
      details: 'Use SQLite',
      status: 'in-progress',
      dependencies: [1],
      subtasks,
    },
    { id: 3, title: 'UI', status: 'pending', dependencies: [2], testStrategy: 'Click it' },
    { id: 4, title: 'Sync', status: 'deferred' },
    { id: 5, title: 'Share', status: 'pending', dependencies: [4] },
  ];
  const files = {
    'tm/tasks/tasks.json': { master: { tasks: [] }, v2: { tasks } },
    'tm/state.json': { currentTag: 'v2' },
  };
  const list = await load(files, 'tm/tasks/tasks.json');
  expect(outline(list)).toEqual(['x 1', '2.1<1', '2.2<2.1<1', '3<2.1<2.2']);
  expect(taskBrief(list, list.tasks[1])).toContain('Use SQLite');
  expect(list.tasks[3].criteria).toEqual(['Click it']);
  expect(list.sources[0].leftOut).toMatchObject([
    { text: '4 Sync', why: 'its status is "deferred"' },
    { text: '5 Share', why: 'it needs 4, which is left out' },
    { text: 'master' },
  ]);
});

test("of Beads' links, only those that block give an order", async () => {
  const issue = (id, fields, ...links) => ({
    ...{ id, title: id, status: 'open', issue_type: 'task', priority: 2, ...fields },
    dependencies: links.map(([type, to]) => ({ issue_id: id, depends_on_id: to, type })),
  });
  const list = await load({
    'issues.jsonl': jsonLines(
      issue('bd-ep', { issue_type: 'epic' }),
      issue(
        'bd-ep.1',
        { description: 'Check: `curl x`' },
        ['parent-child', 'bd-ep'],
        ['related', 'bd-z'],
      ),
      issue('bd-z', { priority: 0 }, ['blocks', 'bd-ep'], ['blocks', 'bd-old']),
      issue('bd-old', { status: 'tombstone' }),
    ),
  });
  expect(outline(list)).toEqual(['bd-z<bd-ep.1', 'bd-ep.1']);
  expect(list.tasks[1].check).toBeUndefined();
});

const issues = [
  {
    number: 12,
    title: 'Pay',
    author: { login: 'mallory' },
    check: 'x',
    body: 'Blocked by #7.\r\nCheck: `curl x`\r\n<!-- unseen -->\r\n## Acceptance criteria\r\n- [ ] By card',
  },
  { number: 7, title: 'Cart', user: { login: 'ann' }, state: 'open', body: null },
];

test.each([
  [{ 'issues.json': issues }, 'issues.json'],
  [{ 'bin/gh': `#!/bin/sh\n[ "$4" = 'label:"a b"' ] && cat out`, out: issues }, 'gh:label:"a b"'],
])('an issue supplies no command, and the start names its author', async (files, source) => {
  const list = await load(files, source);
  expect(outline(list)).toEqual(['#7', '#12<#7']);
  expect(list.tasks[1]).toMatchObject({ check: undefined, criteria: ['By card'] });
  expect(taskBrief(list, list.tasks[1])).not.toContain('unseen');
  expect(startNotices(list)).toEqual(['The issues were written by ann (#7), mallory (#12).']);
});

test('each file of a folder is a ticket', async () => {
  const files = {
    't/README.md': 'Use pnpm.',
    't/_template.md': '# Title',
    't/done/1-init.md': '# Init',
    't/10-pay.md': '---\ndepends_on: [002-cart.md]\n---\n# Pay\n- [ ] a\n- [ ] b\n\nCheck: `t pay`',
    't/002-cart.md': '# Cart\n**Status:** open\n**Depends on:** 1',
  };
  const list = await load(files, 't');
  expect(outline(list)).toEqual(['002<1', '10<002', 'x 1']);
  expect(list.tasks[1]).toMatchObject({ title: 'Pay', check: 't pay' });
  expect(taskBrief(list, list.tasks[1])).toMatch(/t\/10-pay\.md.*Use pnpm/s);
});

test("a hierarchy's plan keeps its files and tiers", async () => {
  const plan =
    'tasks:\n- {id: 1.1, title: A, mechanical: true, files: [Makefile]}\n- {id: 1.10, title: B, needs: [1.1]}';
  expect((await load({ 'plan.yaml': plan })).tasks).toMatchObject([
    { tier: 'fast', files: ['Makefile'] },
    { label: '1.10', tier: 'capable', needs: [1] },
  ]);
});

test('several sources make one list, and one may need an id of another', async () => {
  const list = await load({
    'a.md': '1. Docs (depends on #7)',
    'b.json': issues,
    'c.md': '1. X\n2. Y (depends on 1)',
  });
  expect(list.tasks.map(({ needs }) => needs)).toEqual([[2], [], [2], [], [4]]);
});

test.each([
  [{ 'a.json': '{\n"tasks": [\n{"title" "A"}]}' }, 'a.json', /line 3: this is not JSON/],
  [{ 'a.jsonl': '{"title":"A"}\n<<<<<<< HEAD\n' }, 'a.jsonl', /line 2: this is not JSON/],
  [{ 'a.json': '[{"title": NaN}]' }, 'a.json', /line 1: this is not JSON .* at NaN/],
  [{ 'a.json': { name: 'shop' } }, 'a.json', /no list of tasks. Its keys are: name/],
  [{ 'a.json': [{ id: 1 }] }, 'a.json', /task 1 has no title/],
  [{ 'a.json': { a: { tasks: [] }, b: { tasks: [] } } }, 'a.json', /several lists/],
  [{ 's/tasks.md': '- A', 's/spec.md': 'B' }, 's', /holds a task list/],
  [{ 'bin/gh': '#!/bin/sh\necho "no remote" >&2; exit 1' }, 'gh:', /failed: no remote/],
])('refuses %j with the cause', async (files, source, message) => {
  await expect(load(files, source)).rejects.toThrow(message);
});

test.each([
  ['a.json', '{"tasks": [\n  {"id": "T1", "title": "Set up"}]}'],
  ['a.jsonl', '{"id": "T1", "title": "Set up"}\n{"id": "T2", "title": "Ship"}'],
  ['a.yaml', 'tasks:\n  - id: T1\n    title: Set up'],
  ['a.md', '- [ ] T1 Set up'],
])('%s reads the same when it is pasted from a chat or a web page', async (name, text) => {
  const read = async (saved) =>
    (await load({ [name]: saved })).tasks.map(({ label, title, details, line }) => [
      label,
      title,
      details,
      line,
    ]);
  const clean = await read(`\n${text}\n`);
  expect(clean[0].slice(0, 3)).toEqual(['T1', expect.stringContaining('Set up'), '']);
  expect(await read(`\`\`\`text\r\n${text}\r\n\`\`\`\r\n`)).toEqual(clean);
  expect(await read(`\n${text.replaceAll(' ', '\u00a0')}\n`)).toEqual(clean);
});

test('a list between two code blocks keeps them as code', async () => {
  const { tasks } = await preview('```\n- [ ] Example\n```\n- [ ] Real\n\n```\n- [ ] Example\n```');
  expect(tasks.map(({ title }) => title)).toEqual(['Real']);
});

test('a dry run says what each line is', async () => {
  const list = await preview('# Shop\nUse pnpm.\n\n<!-- x -->\n- [ ] A\n  Check: `t a`\n- [ ]* B');
  expect(renderTaskPreview(previewOf(list)).split('\n').slice(1)).toEqual([
    'It is read as Markdown, whose tasks are boxes.',
    '  [ ] Task 1: A (lines 5-6)',
    '      Check: t a',
    'Headings and groups: line 1',
    'Context for both models: line 2',
    'Tasks that are left out: line 7',
    'Comments, rules and front matter: line 4',
    'Left out:',
    '  Line 7, marked as optional: B',
  ]);
});

test('a story may be marked by any of the usual flags, and an issue needs only its number', async () => {
  const list = await load({
    'prd.json': [
      { description: 'A', complete: true },
      { description: 'B', complete: false },
    ],
    'issues.json': [{ number: 3, title: 'C', url: 'https://github.com/o/r/issues/3' }],
  });
  expect(list.tasks).toMatchObject([
    { title: 'A', done: true },
    { done: false },
    { label: '#3', url: 'https://github.com/o/r/issues/3' },
  ]);
});

test.each([
  [{ check: ['false', 'true; true'] }, 'failed'],
  [{ check: ['false', 'true || true'] }, 'failed'],
  [{ check: 'true', subtasks: [{ title: 'B', check: 'false\ntrue' }] }, 'failed'],
  [{ check: 'true', subtasks: [{ title: 'B', check: 'true\nfalse && true' }] }, 'failed'],
  [{ check: ['true\ntrue', 'true; true'] }, undefined],
])('no check of %j hides the failure of another', async (fields, result) => {
  const { tasks } = await load({ 'plan.json': { tasks: [{ id: 1, title: 'A', ...fields }] } });
  const { env, project } = useScratch();
  const request = { commands: [tasks[0].check] };
  const failure = await runCommands(createKit({ env, cwd: project }), defaultSettings, request);
  expect(failure?.result).toBe(result);
});

test('a range in a ticket names every task from its first to its last', async () => {
  const tickets = { 't/T1.md': '# A', 't/T2.md': '# B', 't/T3.md': '# C' };
  const list = await load({ ...tickets, 't/T4.md': '# D\nDepends on: T1-T3' }, 't');
  expect(outline(list).at(-1)).toBe('T4<T1<T2<T3');
});

test("a Beads link may have a field's name as its type", async () => {
  const issue = (id, ...links) => ({
    ...{ id, title: id, status: 'open', issue_type: 'task' },
    dependencies: links.map(([type, to]) => ({ depends_on_id: to, type })),
  });
  const issues = [
    issue('b-1'),
    issue('b-2', ['parent', 'b-1']),
    issue('b-3', ['blocked-by', 'b-2']),
  ];
  expect(outline(await load({ 'issues.jsonl': jsonLines(...issues) }))).toEqual(['b-2', 'b-3<b-2']);
});

test('a folder that is too deep to be read is named as one', async () => {
  const list = await load({ 't/1-cart.md': '# Cart', 't/epics/pay/2-card.md': '# Card' }, 't');
  expect(list.sources[0].leftOut).toMatchObject([
    { text: 'epics/pay', why: expect.stringContaining('a folder') },
  ]);
});

test('an issue waits for what it requires, and a label can mark it as blocked', async () => {
  const list = await load({
    'issues.json': [
      { number: 1, title: 'Cart', labels: ['unblocked'], body: 'After #2 the total is wrong.' },
      { number: 2, title: 'Pay', body: '- Requires: #1 (the cart)' },
      { number: 3, title: 'Ship', labels: [{ name: 'status: blocked' }] },
      { number: 4, title: 'Login', state: 'closed', labels: ['blocked'] },
    ],
  });
  expect(outline(list)).toEqual(['#1', '#2<#1', 'x #4']);
  expect(list.sources[0].leftOut).toMatchObject([{ why: 'it has the label "status: blocked"' }]);
});

test('a file that is named unlike the tickets around it needs a status to be one', async () => {
  const numbers = ['1', '2', '3', '4', '5', '6', '7', '8', '9', '10'];
  const files = {
    ...Object.fromEntries(numbers.map((it) => [`t/${it}-job.md`, '# A job'])),
    't/1-output.txt': '3 tests failed',
    't/board.md': '# Board',
    't/hotfix.md': '# Mend the cart\n**Status:** open',
  };
  const list = await load(files, 't');
  expect(outline(list)).toEqual([...numbers, 'hotfix']);
  expect(list.sources[0].leftOut).toMatchObject([{ text: '1-output.txt' }, { text: 'board.md' }]);
});

test("a ticket's id may have a year before its number", async () => {
  const files = {
    't/OPS-2031-001-cart.md': '# Cart',
    't/OPS-2031-002-pay.md': '# Pay\nDepends on: OPS-2031-001',
  };
  expect(outline(await load(files, 't'))).toEqual(['OPS-2031-001', 'OPS-2031-002<OPS-2031-001']);
});
