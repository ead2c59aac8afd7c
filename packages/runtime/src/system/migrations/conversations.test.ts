import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { repositoryRoot, writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { describeLastCheck } from '../../lead/prompt.js';
import { viewOf } from '../../lead/view.js';
import { backups, conversations, pastLeads } from '../../session/store.js';
import { createKit } from '../kit.js';

const kindOf = (documents) => basename(dirname(documents.path({ home: '/' }, 'a')));
const folderOf = (release, documents) =>
  join(repositoryRoot, 'tooling/promises/fixtures', release, 'state', kindOf(documents));
const storedBy = (release, documents) =>
  readdirSync(folderOf(release, documents)).map((name) =>
    JSON.parse(readFileSync(join(folderOf(release, documents), name), 'utf8')),
  );

async function open(documents, stored) {
  const scratch = useScratch();
  const kit = createKit({ env: scratch.env, cwd: scratch.project, warn: expect.fail });
  writeFiles(kit.home, { [`state/${kindOf(documents)}/a.json`]: JSON.stringify(stored) });
  const [read] = await documents.list(kit);
  return { lead: read.lead, view: await viewOf(kit, read) };
}

test.each([
  ['0.1.0', conversations],
  ['0.1.0', pastLeads],
  ['0.2.0', conversations],
  ['0.2.0', pastLeads],
  ['0.2.0', backups],
])('every lead that %s stored shows as it did (%#)', async (release, documents) => {
  for (const stored of storedBy(release, documents)) {
    const { id, state, reason, hold, endedAt, turns, tasks, decisions } = stored.data.lead;
    const { view } = await open(documents, stored);
    expect(view).toMatchObject({ id, state, reason, endedAt, turns, tasks, decisions });
    expect(view.hold).toEqual(hold);
  }
});

const [base] = storedBy('0.2.0', conversations);
const withLead = (more) => ({
  ...base,
  data: { ...base.data, lead: { ...base.data.lead, hold: undefined, ...more } },
});
const risk = { cause: 'risk', reason: 'It deploys.', risks: ['deploy'] };
const quota = { cause: 'worker_quota', reason: 'Later.', until: '2026-01-02T00:00:00.000Z' };

test.each([
  { state: 'leading', reason: 'The worker has task 1: A' },
  { state: 'held', reason: risk.reason, hold: risk },
  { state: 'held', reason: quota.reason, hold: quota },
  { state: 'paused', reason: 'You paused the lead. To go on: advisor lead resume', hold: risk },
  { state: 'done', reason: 'Nothing is left.', endedAt: '2026-01-02T00:00:00.000Z' },
])('the status %j is kept', async (status) => {
  expect((await open(conversations, withLead(status))).view).toMatchObject(status);
});

test('parked tasks, answers, counters and the last check are kept', async () => {
  const task = (id, more) => ({ id, title: 'A', under: [], details: '', ...more });
  const tasks = [
    task(1, { state: 'parked', question: 'Which?', cause: 'question', blocks: [2] }),
    task(2, { state: 'open' }),
    task(3, { state: 'parked', question: 'It fails.', cause: 'checks', failure: 'm' }),
    task(4, { state: 'active', question: 'Who?', answer: 'Me.', failedChecks: 1 }),
  ];
  const answers = ["You needed the user for this task: Why?\nThe user's own answer: So."];
  const lastCheck = 'For Task 4, `npm test` failed with exit code 1:\n```\nnot ok\n1 failed\n```';
  const old = {
    tasks: tasks.with(3, { ...tasks[3], answers }),
    lastCheck,
    said: ['a'],
    retries: 2,
  };
  const { lead, view } = await open(conversations, withLead({ ...old, state: 'leading' }));

  expect(view.tasks).toMatchObject(tasks);
  expect(view.tasks[1].blocked).toBe(true);
  expect(lead.tasks[3].answers).toEqual([
    { question: 'Why?', text: 'So.' },
    { question: 'Who?', text: 'Me.' },
  ]);
  expect(lead.progress).toMatchObject({ advice: ['a'], retries: 2 });
  expect(describeLastCheck(lead)).toBe(lastCheck);
});

test('an old lead without its tasks is set aside as damaged, and stops no listing', async () => {
  const scratch = useScratch();
  const warnings = [];
  const kit = createKit({ env: scratch.env, warn: (text) => warnings.push(text) });
  writeFiles(kit.home, { 'state/conversations/a.json': JSON.stringify(withLead({ tasks: 7 })) });
  expect([await conversations.list(kit), warnings]).toEqual([
    [],
    [expect.stringContaining('damaged')],
  ]);
});
