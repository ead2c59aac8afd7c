import { serverKinds } from '@advisor-kit/herdr-stand-in';
import { expect, test } from 'vitest';
import { useLiveLead } from './fixtures/live-lead.js';

const numbers = Array.from({ length: 12 }, (_, at) => at + 1);
const [parked, falselyDone, outOfQuota, killed] = [3, 5, 7, 9];

const long = { timeout: 900_000 };

test.each(serverKinds)('a night of twelve tasks on the %s server', long, async (kind) => {
  const live = await useLiveLead(kind, 'claude');
  const { scratch, worker, advisor, pane, lead, until, supervisor } = live;
  scratch.write({ 'TASKS.md': numbers.map((number) => `- [ ] Widget ${number}\n`).join('') });
  const built: number[] = [];
  const mishaps = new Set(['outage', 'kill']);
  let task = 0;

  worker.script = ({ userText }) => {
    if (userText.includes('a check fails')) {
      scratch.write({ result: 'good' });
      return 'Now it is fixed.';
    }
    task = Number(/Task \d+: Widget (\d+)/.exec(userText)?.[1] ?? task);
    if (task === parked) return 'Euros or dollars?';
    if (task === outOfQuota && mishaps.delete('outage')) {
      return { usageLimit: { resetsAt: new Date(Date.now() + 15_000) } };
    }
    built.push(task);
    scratch.write({ result: task === falselyDone ? 'bad' : 'good' });
    return `Widget ${task} is all done.`;
  };
  advisor.script = () => {
    if (task === parked) return JSON.stringify({ action: 'park', task, reason: 'Which currency?' });
    if (task === killed && mishaps.delete('kill')) {
      process.kill(supervisor().pid, 'SIGKILL');
      return { hang: true };
    }
    return JSON.stringify({ action: 'finished', task, reason: 'It is built.' });
  };

  const terms = ['--tasks', 'TASKS.md', '--check', 'grep good result'];
  await scratch.advisor(['lead', 'start', '--pane', pane, '--goal', 'Widgets', ...terms]);
  await until(() => !mishaps.has('outage'), 240_000);
  // Claude Code goes on by itself, but only a minute or more after the reset.
  await until(() => built.includes(outOfQuota), 240_000);
  await until(() => !mishaps.has('kill'));
  await until(async () => (await lead()).unattended);
  await scratch.advisor(['lead', 'resume']);
  await until(async () => (await lead()).hold?.cause === 'parked');

  expect(built).toEqual(numbers.filter((number) => number !== parked));
  const report = String((await scratch.advisor(['report'])).stdout).replace(/\s+/g, ' ');
  expect(report).toContain('12 tasks: 11 checked, 1 parked');
  expect(report).toMatch(/reached its usage limit.*A new supervisor took over/);
});
