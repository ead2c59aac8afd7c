import { expect, test } from 'vitest';
import { parsePlan, readPlan } from './read-plan.js';

const read = async (text) => readPlan(await parsePlan(text, 'plan.yaml'));
const expected = [
  { id: '1.10', title: 'Parse', needs: [], files: ['a.ts', 'b.ts'], mechanical: true, details: '' },
  { id: '2', title: 'Use http://x', needs: ['1.10'], files: [], mechanical: false, details: '' },
];
const json = JSON.stringify({ tasks: expected }, null, '\t');
const yaml = `tasks:
  - id: 1.10
    title: Parse
    files: [a.ts, b.ts]
    mechanical: yes
  - id: 2
    title: Use http://x
    needs: 1.10
    files:
`;

test.each(
  Object.entries({
    json,
    yaml,
    'a bare list': JSON.stringify(expected),
    'comments and trailing commas': `// plan\n${json.replace('true,', 'true, // easy\n/* x */').replace('""\n', '"",\n')}`,
    'a code block in prose': `Here it is:\n\n\`\`\`json\n${json}\n\`\`\`\nGood luck!`,
    'a mark, CRLF and tabs': `\uFEFF${yaml.replaceAll('\n', '\r\n').replaceAll('\n  ', '\n\t')}`,
    'other field names': yaml
      .replace('needs', 'Depends_On')
      .replaceAll('title', 'name')
      .replace('tasks', 'Subtasks'),
    'a map of ids, with lists as text':
      'plan:\n  tasks:\n    1.10: {title: Parse, files: "a.ts, b.ts", mechanical: True, needs: none}\n    two: {id: 2, title: "Use http://x", needs: [1.10]}',
  }),
)('reads %s', async (_, text) => {
  expect(await read(text)).toEqual({ tasks: expected, notices: [] });
});

test.each(
  [
    ['', 'no tasks'],
    ['tasks: []', 'no tasks'],
    ['tasks:\n  - id: a\n    title: Fix: this\n', 'plan.yaml, line 3'],
    ['[{id: a, title: A, title: B}]', '"title" is given twice'],
    ['[{title: A}]', 'Task 1 has no id'],
    ['[{id: a}]', 'Task "a" has no title'],
    ['[{id: a, title: A, mechanical: maybe}]', '"mechanical" of task "a" is "maybe"'],
    ['[{id: a, title: A, neds: b}]', 'unknown field "neds"'],
    ['[{id: a, title: A, blocks: [b]}, {id: b, title: B}]', 'unknown field "blocks"'],
    ['[{id: a, title: A, needs: [b], deps: [c]}]', 'both "needs" and "deps"'],
    ['{tasks: [{id: a, title: A}], dependencies: {a: b}}', 'outside any task'],
    ['tasks: *missing', 'plan.yaml'],
    ['['.repeat(50_000), 'plan.yaml'],
  ].map(([text = '', message]) => ({ text, message })),
)('refuses with $message', async ({ text, message }) => {
  await expect(read(text)).rejects.toMatchObject({
    code: 'bad_plan',
    message: expect.stringContaining(message ?? ''),
  });
});

test('names the fields that it does not use', async () => {
  expect((await read('[{id: a, title: A, owner: me}]')).notices).toEqual([
    'These task fields are not used: owner.',
  ]);
});
