import fc from 'fast-check';
import { expect, test } from 'vitest';
import { typeToolCall } from './agents.js';
import { agents } from './generated/agents.js';

const patch =
  '*** Begin Patch\r\n*** Update File: a b.ts\r\n*** Move to: c.ts\n+*** Add File: text\n';

test.each([
  ['claude-code', 'Bash', { command: 'ls' }, { kind: 'shell', command: 'ls' }],
  ['claude-code', 'Bash', { command: 7 }, { kind: 'shell' }],
  ['claude-code', 'Write', { file_path: '/a', content: 'b' }, { kind: 'edit', paths: ['/a'] }],
  ['claude-code', 'Read', { file_path: '/a' }, { kind: 'read', paths: ['/a'] }],
  ['claude-code', 'AskUserQuestion', {}, { kind: 'question' }],
  ['claude-code', 'mcp__db__run', { command: 'ls' }, { kind: 'other' }],
  ['codex', 'apply_patch', { command: patch }, { kind: 'edit', paths: ['a b.ts', 'c.ts'] }],
  ['codex', 'spawn_agent', {}, { kind: 'agent' }],
  ['hermes', 'terminal', { command: 'ls' }, { kind: 'shell', command: 'ls' }],
  [
    'gemini-cli',
    'run_shell_command',
    { command: 'ls', dir_path: 'a b' },
    { kind: 'shell', command: "cd 'a b' && ls" },
  ],
  ['unknown', 'Bash', { command: 'ls' }, { kind: 'other' }],
])('%s: %s %j', (host, name, input, type) => {
  expect(typeToolCall(host, name, input)).toStrictEqual(type);
});

test("whatever a tool's input is, its name decides the kind", () => {
  const tools = agents.flatMap(({ host, tools }) =>
    Object.entries(tools).flatMap(([kind, names]) => names.map((name) => ({ host, kind, name }))),
  );
  fc.assert(
    fc.property(fc.constantFrom(...tools), fc.anything(), ({ host, kind, name }, input) => {
      expect(typeToolCall(host, name, input).kind).toBe(kind);
    }),
  );
});
