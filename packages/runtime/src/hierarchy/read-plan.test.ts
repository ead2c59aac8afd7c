import { expect, test } from 'vitest';
import { readPlan } from './read-plan.js';

const read = async (text) => readPlan(text, 'plan.yaml');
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
    needs: [1.10]
    files:
`;

test.each(
  Object.entries({
    json,
    yaml,
    'a bare list': JSON.stringify(expected),
    'CRLF line ends': yaml.replaceAll('\n', '\r\n'),
    'null for what is left out': json.replaceAll('""', 'null').replaceAll('[]', 'null'),
  }),
)('reads %s', async (_, text) => {
  expect(await read(text)).toEqual(expected);
});

test.each(
  [
    ['', 'at its top'],
    ['tasks: []', 'tasks: Too small'],
    ['tasks:\n  - id: a\n    title: Fix: this\n', 'plan.yaml, line 3'],
    ['[{id: a, title: A, title: B}]', '"title" is given twice'],
    ['[{title: A}]', 'tasks[0].id'],
    ['[{id: a}]', 'tasks[0].title'],
    ['[{id: a, title: A, mechanical: maybe}]', 'tasks[0].mechanical'],
    ['[{id: a, title: A, files: "a.ts, b.ts"}]', 'tasks[0].files'],
    ['[{id: a, title: A, neds: [b]}]', '"neds"'],
    ['[{id: a, title: A, blocks: [b]}, {id: b, title: B}]', '"blocks"'],
    ['{tasks: [{id: a, title: A}], dependencies: {a: b}}', '"dependencies"'],
    ['tasks: *missing', 'plan.yaml'],
    ['['.repeat(50_000), 'plan.yaml'],
  ].map(([text = '', message]) => ({ text, message })),
)('refuses with $message', async ({ text, message }) => {
  await expect(read(text)).rejects.toMatchObject({
    code: 'bad_plan',
    message: expect.stringContaining(message ?? ''),
  });
});
