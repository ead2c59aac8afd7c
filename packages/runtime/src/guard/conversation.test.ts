// Every command here is only judged. None is ever run.

import { readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';
import { describe, expect, test } from 'vitest';
import { isOpen } from '../agents/hook-conditions.js';
import { conversation, hooks, useWorld, verdict } from '../lead/fixtures/world.js';
import { resumeLead, stopLead, updateDriver } from '../lead/lifecycle.js';
import { findLead } from '../lead/view.js';
import { gatherReport } from '../report/gather.js';
import { handle } from '../session/handle.js';
import { guardGates } from './markers.js';
import { allowBlockedCommand, guardStatus, switchGuard } from './state.js';

async function guarded(options) {
  const world = await useWorld(options);
  const ask = async (command, asking = conversation) => {
    const call = { name: 'Bash', input: '', result: '', kind: 'shell', command };
    return (await handle(world.agent, asking, { type: 'tool_requested', call }, hooks)).refusal;
  };
  return { ...world, ask };
}

test('is on under a lead, and elsewhere only between `guard on` and the user’s `guard off`', async () => {
  const { ask, kit, agent } = await guarded({ allow: ['deploy'] });
  const other = { host: 'codex', session: 'two' };
  const hookRuns = () => guardGates.some((gate) => isOpen(gate, {}, kit.home));
  expect(hookRuns()).toBe(true);
  expect(await ask('npm publish')).toMatch(/none of it ran[\s\S]*A safer way[\s\S]*guard allow g/);
  expect(await ask('fly deploy')).toBeUndefined();
  expect(await ask('npm publish', other)).toBeUndefined();

  await stopLead(kit, conversation);
  expect(hookRuns()).toBe(false);
  await switchGuard(agent, true);
  expect(hookRuns()).toBe(true);
  await expect(switchGuard(agent, false)).rejects.toMatchObject({ code: 'user_only' });
  expect(await ask('fly deploy', other)).toBeDefined();
  await switchGuard(kit, false);
  expect(await ask('fly deploy', other)).toBeUndefined();
});

describe.each([
  ['a pane', { driver: { kind: 'herdr' }, conversation: { host: 'herdr', session: 'terminal-1' } }],
  ['a plugin', { driver: { kind: 'stdio' }, conversation }],
])('beside a lead that drives through %s', (_, lead) => {
  const stranger = { host: conversation.host, session: 'unrelated' };

  test('another session in the project is guarded, and gets none of its allowances', async () => {
    const { ask, kit } = await guarded({ ...lead, allow: ['publish'] });
    expect(await ask('npm publish', stranger)).toContain('none of it ran');
    expect(await ask('npm publish', lead.conversation)).toBeUndefined();

    const worker = { host: conversation.host, session: 'learned-later' };
    await updateDriver(kit, lead.conversation, { aliases: [worker.session] });
    expect(await ask('npm publish', worker)).toBeUndefined();
    expect(await ask('npm publish', stranger)).toContain('none of it ran');
  });

  test("another session may not overwrite the worker's edits, and cannot stop the lead", async () => {
    const { ask, kit, scratch } = await guarded({ ...lead, files: { 'new.js': '1' } });
    scratch.write({ 'new.js': "the worker's edit" });
    const later = Date.now() / 1000 + 1;
    utimesSync(join(scratch.project, 'new.js'), later, later);
    expect(await ask('echo 2 > new.js', lead.conversation)).toBeUndefined();
    for (const _ of [1, 2, 3]) {
      expect(await ask('echo 2 > new.js', stranger)).toContain('uncommitted edits');
    }
    expect((await findLead(kit, lead.conversation)).state).toBe('leading');
  });
});

test('a hold is reported without its secrets, and only the user lets it through, once', async () => {
  const { ask, kit, agent } = await guarded();
  const command = 'psql postgres://app:s3cr3tPassw0rd@db/app -c "drop table users"';
  await ask(command);
  const [{ id }] = (await guardStatus(kit)).holds;
  const report = await gatherReport(kit);
  expect(report.needsYou).toMatchObject([{ about: 'guard', command: `advisor guard allow ${id}` }]);
  expect(JSON.stringify([report, await guardStatus(kit)])).not.toContain('s3cr3t');

  await expect(allowBlockedCommand(agent, id)).rejects.toMatchObject({ code: 'user_only' });
  await expect(allowBlockedCommand(kit, 'g000000')).rejects.toMatchObject({ code: 'unknown_hold' });
  await allowBlockedCommand(kit, id);
  expect(await ask(`${command}; npm publish`)).toBeDefined();
  expect(await ask(command)).toBeUndefined();
  expect(await ask(command)).toContain(id);
});

test('neither the worker nor the store gets a secret, or the start of one that was cut', async () => {
  const { ask, kit } = await guarded();
  const url = 'postgres://app:s3cr3tPassw0rd@db/app';
  const told = [await ask(`dropdb ${url}`), await ask(`dropdb ${'-e '.repeat(23)}${url}`)];
  expect(told).toEqual(Array(2).fill(expect.stringContaining('`dropdb ')));
  const kept = [await gatherReport(kit), await guardStatus(kit)];
  expect(JSON.stringify([told, kept])).not.toContain('s3cr3t');
});

test('three holds in a row hold the lead past the end of that turn', async () => {
  const { ask, view, play, calls, kit, deliver, script } = await guarded();
  for (const command of ['npm publish', 'cargo publish', 'ls', 'npm publish', 'npm publish']) {
    await ask(command);
  }
  expect((await view()).state).toBe('leading');
  expect(await ask('cargo publish')).toContain('end your turn');
  expect(await play('I cannot publish.', verdict('probe'))).toBeUndefined();
  expect(await view()).toMatchObject({ state: 'held', hold: { cause: 'guard' } });
  expect(calls).toHaveLength(0);

  script(verdict('probe'));
  await resumeLead(kit, conversation);
  expect(await deliver()).toBe("what's next");
});

test('with a task list they park the task, with no call, until its kind is allowed', async () => {
  const files = { 'TODO.md': '- [ ] Tidy up\n- [ ] Write the docs\n' };
  const { ask, view, play, deliver, calls, kit } = await guarded({ files, taskFile: 'TODO.md' });
  if (!(await deliver())) await play('Ready.', verdict('probe'));
  const before = calls.length;
  for (const _ of [1, 2, 3]) await ask('dropdb app');

  expect(await play('Stuck.', verdict('finished'))).toContain('Write the docs');
  expect((await view()).tasks[0]).toMatchObject({ state: 'parked', risks: ['delete-data'] });
  expect(calls).toHaveLength(before);
  await resumeLead(kit, conversation, { allow: ['delete-data'] });
  expect((await view()).tasks[0].state).toBe('open');
});

test('a project adds rules but lifts none, and no broken file lifts one either', async () => {
  const files = { '.advisor.yaml': 'guard:\n  hold: [make seed]\n  pass: [publish]\n' };
  const { ask, scratch, kit } = await guarded({ files, config: 'guard.pass: fly deploy\n' });
  expect(await ask('make seed')).toContain('guard.hold');
  expect(await ask('npm publish')).toBeDefined();
  expect(await ask('fly deploy')).toBeUndefined();

  scratch.write({ '.advisor.yaml': 'guard: [' });
  rmSync(join(kit.home, 'state/guard-holds'), { recursive: true });
  writeFileSync(join(kit.home, 'state/guard-holds'), 'not a folder');
  expect(await ask('npm publish')).toContain('ask the user');
  expect(await ask('fly deploy')).toBeUndefined();
});

test("the guide's example of your own rules does what it says", async () => {
  const guide = readFileSync(join(repositoryRoot, 'docs/guides/guard.md'), 'utf8');
  const { ask } = await guarded({ config: /```yaml\n(.*?)```/s.exec(guide)[1] });
  expect(await ask('file:edit db/migrations/1.sql')).toContain('guard.hold');
  expect(await ask('git push origin main')).toBeUndefined();
  for (const more of ['-f', '--force-with-lease', '--delete', '+feature']) {
    expect(await ask(`git push origin main ${more}`), more).toBeDefined();
  }
});

test('the risk that a verdict names holds like a pattern', async () => {
  const { play, view, kit, deliver } = await useWorld();
  const risky = verdict('answer', 'Use the second script.', { risk: 'migrate' });
  expect(await play('Which script?', risky)).toBeUndefined();
  expect((await view()).hold).toMatchObject({ cause: 'risk', risks: ['migrate'] });
  await resumeLead(kit, conversation, { allow: ['migrate'] });
  expect(await deliver()).toContain('Use the second script.');
});

test('a led worker may rewrite what it has edited since the lead began, and nothing older', async () => {
  const { ask, scratch, view } = await guarded({ files: { 'old.js': '1', 'new.js': '1' } });
  scratch.write({ 'old.js': "the user's edit", 'new.js': "the worker's edit" });
  const began = Date.parse((await view()).startedAt) / 1000;
  utimesSync(join(scratch.project, 'old.js'), began - 60, began - 60);
  utimesSync(join(scratch.project, 'new.js'), began + 1, began + 1);

  expect(await ask('echo 2 > new.js')).toBeUndefined();
  expect(await ask('echo 2 > old.js')).toContain('uncommitted edits');
});
