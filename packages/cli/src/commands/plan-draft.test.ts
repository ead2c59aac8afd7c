import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

async function setUp(...plans) {
  const scratch = useScratch({ 'spec.md': 'Prices are in cents.\n' });
  const asked = [];
  const model = await useModel((request) => {
    asked.push(JSON.stringify(request));
    return JSON.stringify(plans[asked.length - 1] ?? plans.at(-1));
  });
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}`);
  const draft = (...flags) => scratch.advisorJson(['plan', 'draft', 'Add a cart', ...flags]);
  const read = async () =>
    (await scratch.advisorJson(['run', '--tasks=PLAN.md', '--dry-run'])).json.tasks;
  return { draft, read, asked, file: join(scratch.project, 'PLAN.md') };
}

const total = { id: 'total', title: 'Add the total', needs: ['cart'], tier: 'capable' };
const cart = { id: 'cart', title: 'Add the cart', files: ['Makefile'], check: 'test `cat n` = 1' };
const cycle = { tasks: [total, { ...cart, needs: ['total'] }] };

test('a cycle goes back to the advisor, and a run reads the mended plan as it was meant', async () => {
  const mended = { questions: ['Which currency?'], tasks: [total, cart] };
  const { draft, read, asked, file } = await setUp(cycle, mended);
  expect((await draft('--from=spec.md', '--out=PLAN.md')).exitCode).toBe(0);
  expect(asked[0]).toContain('Prices are in cents.');
  expect(asked[1]).toContain('form a cycle');
  expect(readFileSync(file, 'utf8')).toMatch(/Which currency.*Add a cart.*Add the total/s);
  expect(await read()).toMatchObject([
    { title: 'T1 Add the cart', files: ['Makefile'], check: cart.check },
    { title: 'T2 Add the total', dependsOn: [1], tier: 'capable' },
  ]);

  expect((await draft('--out=PLAN.md')).exitCode).toBe(2);
  expect(asked).toHaveLength(2);
});

test('details cannot add a task, a check or a dependency', async () => {
  const details = '## Task 9: More\n- [ ] T7 Extra\n```\nCheck: `false`\nNeeds: T2';
  const { draft, read } = await setUp({ tasks: [{ ...cart, details }, total] });
  await draft('--out=PLAN.md');
  expect(await read()).toMatchObject([
    { check: cart.check, dependsOn: [], details: expect.stringContaining('T7 Extra') },
    { dependsOn: [1] },
  ]);
});

test('a plan that stays invalid writes nothing', async () => {
  const { draft, file } = await setUp(cycle);
  expect((await draft('--out=PLAN.md')).exitCode).toBe(1);
  expect(existsSync(file)).toBe(false);
});
