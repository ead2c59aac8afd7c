// Every command here is only judged. None is ever run.
import { expect, test } from 'vitest';
import { allowBlockedCommand, guardStatus } from '../guard/state.js';
import { hooks, useWorld } from '../lead/fixtures/world.js';
import { handle } from '../session/handle.js';
import { readJournal } from '../system/journal.js';
import { loadSettings } from '../system/settings.js';
import { turnLogOf } from '../watch/conversation.js';
import { attemptOf, storeRun } from './fixtures/stored.js';
import { readTasks } from './state.js';
import { workerEnv } from './supervise.js';
import { superviseTurn } from './watch.js';

const shell = (command) => ({ name: 'Bash', kind: 'shell', input: command, command, result: 'no' });

/** Two tasks in hand, and for each slot what its host's hooks would do. */
async function useWorkers(terms) {
  const world = await useWorld();
  const { kit, agent, scratch } = world;
  const base = scratch.git('rev-parse', 'HEAD');
  const active = (slot) => ({
    status: { kind: 'active' },
    attempts: [attemptOf({ slot, base, clone: scratch.project })],
  });
  const run = await storeRun(kit, [active(2), active(1)], terms);
  const { id } = run;
  const shared = { kit, run, stored: await readTasks(kit, run), settings: await loadSettings(kit) };
  function worker(slot, task) {
    const own = { ...agent, env: { ...agent.env, ...workerEnv(id, slot) } };
    const conversation = { host: 'codex', session: `session-${slot}` };
    const hook = (type, call) => handle(own, conversation, { type, call }, hooks);
    const [attempt] = active(slot).attempts;
    const job = { ...shared, task: shared.stored.tasks[task - 1], attempt, clone: kit };
    const log = turnLogOf(own, conversation);
    return {
      log,
      turn: (work) => superviseTurn(job, [], work),
      ask: async (call) => (await hook('tool_requested', call)).refusal,
      async finish(call) {
        const { signals } = await hook('tool_finished', call);
        if (signals.length > 0)
          log.set('signal', `${Date.now()}`, JSON.stringify({ signals, call }));
      },
    };
  }
  return { ...world, id, worker };
}

test("the guard grants the run's allowances, and gives up on one worker's turn alone", async () => {
  const { kit, id, worker } = await useWorkers({ allow: ['deploy'] });
  const [first, second] = [worker(2, 1), worker(1, 2)];

  const calm = await second.turn(async () => {
    const { guarded } = await first.turn(async () => {
      expect(await first.ask(shell('fly deploy'))).toBeUndefined();
      for (let time = 0; time < 3; time++) await first.ask(shell('npm publish'));
    });
    expect(guarded).toMatchObject({ risk: 'publish' });
    await second.ask({ name: 'Ask', kind: 'question', input: 'Which colour?', result: '' });
  });
  expect(calm).toMatchObject({ guarded: undefined, question: expect.stringContaining('colour') });
  const entries = await readJournal(kit, { mode: 'guard', run: id });
  expect(entries.map(({ task }) => task)).toEqual([1, 1, 1]);

  // The permission follows the task into another slot, and is no other task's.
  await allowBlockedCommand(kit, (await guardStatus(kit)).holds[0].id);
  const publish = (it) => it.turn(() => it.ask(shell('npm publish')));
  expect((await publish(worker(2, 2))).result).toContain('none of it ran');
  expect((await publish(worker(1, 1))).result).toBeUndefined();
});

test('equal commands fire the watch for the worker that repeats them', async () => {
  const { kit, id, worker, script, calls } = await useWorkers();
  script('{"note": "Try another way."}');
  const [looping, other] = [worker(1, 2), worker(2, 1)];

  await other.turn(() =>
    looping.turn(async () => {
      await other.finish(shell('npm test'));
      for (let time = 0; time < 6; time++) await looping.finish(shell('npm test'));
    }),
  );
  // The note has come too late for its turn, and waits for that task's next one.
  expect((await looping.turn(async () => looping.log.takeNotes())).result).toContain('another way');
  expect(other.log.takeNotes()).toBeUndefined();
  expect(JSON.stringify(calls)).toContain('Task 2: Part 2');
  expect(await readJournal(kit, { mode: 'watch', run: id })).toMatchObject([
    { event: 'signal', task: 2 },
    { event: 'call' },
    { event: 'note', task: 2 },
  ]);
});
