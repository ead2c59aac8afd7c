import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { admitConsult } from './hooks.js';
import { startPlan } from './plan.js';

function setUp() {
  const { env, project } = useScratch();
  const kit = createKit({ env, cwd: project });
  const grantedOf = async (requests) => {
    const refusals = await Promise.all(
      requests.map(({ session, executor, text }) =>
        admitConsult(kit, { session_id: session, agent_id: executor }, text),
      ),
    );
    return refusals.filter((refusal) => refusal === undefined).length;
  };
  return { kit, grantedOf };
}
const five = [1, 2, 3, 4, 5];

test("a subtask's three consults outlast executors and conversations, even in a race", async () => {
  const { kit, grantedOf } = setUp();
  const text = '[{id: a, title: A}, {id: b, title: B}]';
  const [a, b] = (await startPlan(kit, { plan: 'p', text })).dispatch.map((it) => it.subtask);

  expect(
    await grantedOf(
      five.map((n) => ({ session: `s${n}`, executor: `e${n}`, text: `**Subtask:** \`${a}\`` })),
    ),
  ).toBe(3);
  expect(await grantedOf([{ session: 's', text: `${b}_advice_1` }])).toBe(1);
  expect((await startPlan(kit, { plan: 'p', text })).tasks.map((it) => it.consults)).toEqual([
    3, 1,
  ]);
});

test('without a ledger, the count is kept by name within a conversation, and by executor', async () => {
  const { kit, grantedOf } = setUp();
  expect(
    await grantedOf(five.map((n) => ({ session: 's', executor: `e${n}`, text: 'ah_docs' }))),
  ).toBe(3);
  expect(
    await grantedOf(five.map((n) => ({ session: 't', executor: 'e', text: `ah_name${n}` }))),
  ).toBe(3);
  expect(await grantedOf([{ session: 'u', text: 'ah_docs' }])).toBe(1);
  expect(JSON.stringify(await admitConsult(kit, { session_id: 'u' }, 'yeah_sure'))).toContain(
    'Name your subtask',
  );
});
