import { expect, test } from 'vitest';
import { claudeCode } from './conversation.js';

const action = { CLAUDE_CODE_ENTRYPOINT: 'claude-code-github-action' };

test.each([
  [action, ['-p'], true],
  [action, ['--print'], true],
  [{ ...action, CLAUDE_CODE_SESSION_ATTENDED: '0' }, [], true],
  [{ CLAUDE_CODE_ENTRYPOINT: 'sdk-ts' }, [], true],
  [
    { CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDE_CODE_SESSION_ATTENDED: '1' },
    ['explain', 'mkdir', '-p'],
    false,
  ],
])('with %j and %j, headless is %s', (env, args, expected) => {
  expect(claudeCode.isHeadless({ env }, { args })).toBe(expected);
});
