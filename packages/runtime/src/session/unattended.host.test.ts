import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellStep } from '@advisor-kit/testkit/models';
import { expect, test } from 'vitest';
import { heard, useRig, verdict } from './fixtures/rig.js';

const numbers = Array.from({ length: 12 }, (_, index) => index + 1);
const [parked, falselyDone, outOfQuota, killed] = [3, 5, 7, 9];
const question = 'Should invoices show prices in euros or in dollars?';

test('Claude Code gets through twelve tasks unattended', async () => {
  const list = numbers.map((number) => `- [ ] Build widget ${number}\n`).join('');
  const rig = await useRig('claude', { 'TASKS.md': list, 'docs/notes.md': '' });
  const { project } = rig.scratch;
  const pending = new Set(['outage', 'kill']);
  let task = 0;

  // The lead and its checks belong to the project, wherever the worker happens to stand.
  rig.workerSays(shellStep('cd docs'), 'Ready.');
  rig.fallback.worker = (request) => {
    const told = heard(request);
    if (told.includes('tool_result')) {
      return task === falselyDone ? 'All done, and every test passes.' : `Widget ${task} is built.`;
    }
    if (told.includes('a check fails')) return shellStep('rm broken')(request);
    task = Number([...told.matchAll(/Build widget (\d+)/g)].at(-1)?.[1]);
    if (task === parked) return question;
    if (task === outOfQuota && pending.delete('outage')) {
      return { usageLimit: { resetsAt: new Date(Date.now() + 8000) } };
    }
    const damage = task === falselyDone ? '; touch broken' : '';
    return shellStep(`cd ${project}; echo ${task} >> built.txt${damage}`)(request);
  };
  rig.fallback.advisor = async () => {
    if (task === 0) return verdict('probe');
    if (task === parked) return verdict('park', question, { task, blocks: [] });
    if (task === killed && pending.delete('kill')) {
      for (const { pid } of rig.stopHooks()) process.kill(pid, 'SIGKILL');
      return { hang: true };
    }
    if (task === killed + 1) await rig.killWaiter();
    return verdict('finished', undefined, { task });
  };

  const terminal = await rig.open();
  await terminal.submit('Get ready');
  await terminal.waitFor('Ready.');
  const terms = ['--tasks', 'TASKS.md', '--check', 'test ! -e broken', '--session', rig.session()];
  const started = await rig.scratch.advisor(['lead', 'start', '--goal', 'Widgets', ...terms]);
  expect(started.exitCode).toBe(0);
  expect(await rig.lead()).toMatchObject({ cwd: project });
  await terminal.waitFor(/The lead is waiting\. Nothing else can move.*euros/, {
    timeoutMs: 240_000,
  });

  const others = numbers.filter((number) => number !== parked);
  const built = readFileSync(join(project, 'built.txt'), 'utf8');
  expect(built.trim().split('\n').map(Number)).toEqual(others);
  expect((await rig.lead()).tasks).toMatchObject(
    numbers.map((id) =>
      id === parked ? { id, state: 'parked', question } : { id, state: 'finished', checked: true },
    ),
  );
  expect(rig.heard().filter((told) => told.includes('a check fails'))).toHaveLength(1);
  expect(pending).toEqual(new Set());

  const report = String((await rig.scratch.advisor(['report'])).stdout).replace(/\s+/g, ' ');
  expect(report).toContain('12 tasks: 11 checked, 1 parked');
  expect(report).toContain(`Needs you ! task 3 ${question}`);
  expect(report.match(/\d+(?= Called finished too early)/g)).toEqual([String(falselyDone)]);
  expect(report).toMatch(/reached its usage limit.*The wait is over.*process was killed/);
});
