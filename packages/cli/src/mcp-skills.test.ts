import { renderSkills } from '@advisor-kit/generator';
import { flagOf } from '@advisor-kit/runtime/system/operation';
import { expect, test } from 'vitest';
import { createCliKit } from './adapters.js';
import { allOperations } from './commands.js';
import { describeTool } from './mcp.js';

/** Commands that a skill may name although they are no tool: it tells the user to run them. */
const userCommands = ['config set', 'doctor', 'install', 'report', 'review', 'run'];

const operations = await allOperations(createCliKit({}));

/** Each `advisor …` in a code span or at the start of a line in a code block. */
function commandLines(text) {
  const blocks = [...text.matchAll(/^ *```\w*\n(.*?)^ *```/gms)].flatMap(([, block]) =>
    block.replace(/\\\n/g, ' ').split('\n'),
  );
  const spans = [...text.matchAll(/`(advisor [^`\n]+)`/g)].map(([, span]) => span);
  return [...blocks, ...spans]
    .map((line) => line.trim())
    .filter((line) => /^advisor [a-z]/.test(line));
}

const mentions = renderSkills().flatMap(({ name, files }) =>
  Object.entries(files).flatMap(([file, text]) =>
    commandLines(text).map((line) => ({ place: `${name}/${file}`, line })),
  ),
);

test('the skills name commands', () => {
  expect(mentions.map(({ line }) => line)).toContain('advisor codex setup --reset');
});

test.each(mentions)('$place: $line', ({ place, line }) => {
  const operation = operations.find(({ command }) => `${line} `.startsWith(`advisor ${command} `));
  expect(operation, 'the command exists').toBeDefined();
  const flags = line.replace(/'[^']*'|"[^"]*"/g, '').match(/--[a-z-]+/g) ?? [];
  const fields = Object.keys(operation.input.shape).filter(
    (it) => !operation.positionals?.includes(it),
  );
  expect([...fields.map(flagOf), '--json', '--help']).toEqual(expect.arrayContaining(flags));
  if (place.endsWith('SKILL.md') && !userCommands.includes(operation.command)) {
    expect(operation.tool, 'a sandboxed worker can call it').toBeDefined();
  }
});

test.each(operations.filter(({ tool }) => tool))(
  '$command is a tool named after its words',
  (operation) => {
    expect(describeTool(operation)).toMatchObject({
      name: operation.command.replaceAll(' ', '_'),
      inputSchema: { type: 'object' },
    });
  },
);
