import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { terminalDisplay } from './view.js';

test("the last page leaves a column for Herdr's scrollbar", () => {
  const output = Object.assign(new PassThrough(), { columns: 40, rows: 24 });
  const display = terminalDisplay({ env: { NO_COLOR: '1' } }, async () => {}, output);
  const caps = { turns: 100, hours: 12, tokens: 5e6, dollars: 10 };
  const spend = { calls: 0, tokens: 0, dollars: 0, unpricedCalls: 0 };
  const lead = { id: 'lead-abc123', state: 'done', goal: '', tasks: [], decisions: [], turns: 0 };
  display.show({ ...lead, reason: 'x'.repeat(40), caps, spend }, '');
  expect(String(output.read())).toMatch(/x{40}/);
  display.close();
  expect(String(output.read())).toMatch(/\nx{39}\nx\n/);
});
