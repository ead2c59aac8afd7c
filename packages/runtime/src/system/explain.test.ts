import { expect, test } from 'vitest';
import { explain } from './explain.js';
import { createKit } from './kit.js';

test("a system call that Codex's sandbox refuses points to the MCP tools", () => {
  const refusal = Object.assign(new Error('uv_uptime returned EPERM'), {
    code: 'ERR_SYSTEM_ERROR',
  });
  expect(explain(refusal, createKit({ env: { CODEX_SANDBOX: 'seatbelt' } }))).toMatchObject({
    code: 'system_error',
    remedy: expect.stringContaining('MCP tools'),
  });
});
