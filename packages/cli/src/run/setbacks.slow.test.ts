import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { processesIn } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { statesOf, useNight } from './fixtures/night.js';

const notify = `notify: 'echo "$ADVISOR_EVENT" >> notified'\n`;
const notified = ({ advisorHome }) => readFileSync(join(advisorHome, 'notified'), 'utf8');

test('a failed task gets one fresh try on the stronger model, and its dependants wait', async () => {
  const titles = ['hard', 'broken', 'good-child\n  Depends on task 2', 'retire'];
  const { scratch, run, subjects, prompts } = await useNight(titles, {
    config: 'lead.checkRetries: 0',
  });
  const { json } = await run('--worker-model', 'weak, strong');
  expect(statesOf(json)).toEqual({
    hard: 'done',
    broken: 'parked',
    'good-child': 'open',
    retire: 'done',
  });
  expect(subjects()).toEqual(['hard', 'retire']);
  expect(json.tasks[3].accepted).toMatchObject([{ reason: 'The task retires it.' }]);
  const starts = (await prompts()).map((prompt) => prompt.split(' [advisor]')[0]);
  expect(starts).toEqual(['weak', 'strong', 'weak', 'strong', 'weak'].map((it) => `[${it}] []`));
  const kept = scratch.git('rev-parse', `refs/advisor/${json.id}/task-1`);
  expect((await prompts())[1]).toContain(`git show ${kept}`);
  const refs = scratch.git('for-each-ref', '--format=%(refname:strip=3)', 'refs/advisor');
  expect(refs.split('\n')).toEqual(['task-1', 'task-2', 'task-2-2']);
});

test('the same failure in three tasks stops the run once, and they are retried together', async () => {
  const titles = ['same-a', 'same-b', 'same-c', 'good'];
  const { scratch, run, resume, subjects } = await useNight(titles, {
    config: 'lead.checkRetries: 0',
  });
  const { json, exitCode } = await run();
  expect([exitCode, json.cause, statesOf(json).good]).toEqual([3, 'same_failure', 'open']);
  expect(json.reason).toContain('Tasks 1, 2, 3 failed in the same way');

  // A commit of the user's own, made between two nights, is kept.
  scratch.git(
    'branch',
    '-f',
    'night',
    scratch.git('commit-tree', '-pnight', '-mmine', 'night^{tree}'),
  );
  expect((await resume('--retry', '--check', 'true')).exitCode).toBe(0);
  expect(subjects()).toEqual(['mine', 'same-a', 'good']);
});

test('a check that fails on the last good commit too stops the run, and no task is blamed', async () => {
  const { scratch, run, resume, subjects } = await useNight(['outage', 'good'], {
    config: 'lead.checkRetries: 0',
    more: 'touch "$HOME/down"; echo fine > src/outage.js',
  });
  const { json } = await run('--check', 'test ! -e "$HOME/down"');
  expect(statesOf(json)).toEqual({ outage: 'open', good: 'open' });
  expect(json.reason).toContain('on the last good commit too');
  rmSync(join(scratch.home, 'down'));
  await resume();
  expect(subjects()).toEqual(['outage', 'good']);
});

test("a commit has the repository's hooks and style, and nothing that the setup or a check left", async () => {
  const { scratch, run, subjects, prompts } = await useNight(['good', 'refused', 'tick'], {
    files: { '.gitignore': '.hooks\n', 'TASKS.md': '' },
    config: 'lead.checkRetries: 1',
    more: 'case $name in refused) echo TODO > src/todo.js;; tick) echo "- [x] tick" > TASKS.md;; esac',
  });
  const hook = `#!/bin/sh
! grep -rn TODO src || exit 1
if grep -qx good src/good.js; then echo formatted > src/good.js; exit 1; fi`;
  scratch.write({ '.hooks/pre-commit': hook });
  chmodSync(join(scratch.project, '.hooks/pre-commit'), 0o755);
  for (const subject of ['fix: one', 'feat(ui): two'])
    scratch.git('commit', '-qm', subject, '--allow-empty');
  scratch.git('config', 'core.hooksPath', '.hooks');

  const { json } = await run(
    '--setup',
    'echo x > installed',
    '--check',
    'test -e installed && date +%N > report',
  );
  expect(statesOf(json)).toEqual({ good: 'done', refused: 'parked', tick: 'unchanged' });
  expect(subjects()).toEqual(['feat: good']);
  expect(scratch.git('show', '--format=%an', '--name-only', 'night')).toBe('Test\n\nsrc/good.js');
  expect(scratch.git('show', 'night:src/good.js')).toBe('formatted');
  expect((await prompts())[2]).toMatch(/`git commit` failed[\s\S]*src\/todo.js:1:TODO/);
  expect(json.tasks[1].cause).toBe('commit');
});

test('a worker that hangs or never exits is ended, and paid overage is told once', async () => {
  const more = `case $name in
  hang) sleep 600;;
  linger)
    echo x > src/linger.js
    emit '{"type":"rate_limit_event","rate_limit_info":{"status":"allowed","isUsingOverage":true}}'
    emit '{"type":"rate_limit_event","rate_limit_info":{"status":"allowed","isUsingOverage":true}}'
    emit '{"type":"result","is_error":false,"result":"Done."}'
    sleep 600;;
esac`;
  const { scratch, run } = await useNight(['hang', 'linger'], {
    more,
    config: `run.silenceSeconds: 3\n${notify}`,
  });
  const { json, stderr } = await run();
  expect(statesOf(json)).toEqual({ hang: 'parked', linger: 'done' });
  expect(json.tasks[0].reason).toContain('printed nothing for 3 s');
  expect(stderr.match(/paid extra usage/g)).toHaveLength(1);
  expect(notified(scratch)).toBe('task_parked\noverage\nhold\n');
  expect(processesIn(scratch)).toEqual([]);
});

test("the worker's cost counts toward the budget, which a resume can raise", async () => {
  const { run, resume, prompts } = await useNight(['good-a', 'good-b', 'good-c']);
  const { json, exitCode } = await run('--max-dollars', '0.015');
  expect([exitCode, json.cause, json.spend.dollars]).toEqual([3, 'limit', 0.02]);
  expect(json.reason).toContain('advisor run --resume --max-dollars');
  expect((await resume('--max-dollars', '1', '--max-turns', '3')).exitCode).toBe(0);
  expect(await prompts()).toHaveLength(3);
});

test('a command that the guard did not see ends the worker and the run', async () => {
  const more = `emit '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"ls"}}]}}'
emit '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","content":""}]}}'
sleep 60; touch "$HOME/went-on"`;
  const { scratch, run } = await useNight(['unseen'], { more });
  expect((await run()).json.error.code).toBe('no_guard');
  expect(existsSync(join(scratch.home, 'went-on'))).toBe(false);
});

test('a goal is one task, and may start red with --red-start alone', async () => {
  const files = { 'src/old.js': 'BROKEN\n', 'package.json': '{}', '../home/task-1': 'goal' };
  const { scratch, start, subjects } = await useNight([], {
    files,
    more: 'echo fine > src/old.js',
  });
  const goal = ['run', '--goal', 'Make the failing tests pass'];
  const refused = await scratch.advisorJson([...goal, ...start.slice(3)]);
  expect(refused.json.error.code).toBe('red_start');
  const checked = await scratch.advisor([...goal, ...start.slice(3), '--red-start']);
  expect(checked.stdout).toContain('They fail now');
  expect([checked.exitCode, subjects()]).toEqual([0, ['Make the failing tests pass']]);

  const { stdout } = await scratch.advisor(goal);
  expect(stdout).toContain('--check "npm test"');
  expect(stdout).toMatch(/done .* unchecked/);
});

test('a usage limit that outlasts the run ends it at once, with the time to come back', async () => {
  const more = `emit '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":4102488000}}'
emit '{"type":"result","is_error":true,"result":"You have hit your weekly limit"}'; exit 1`;
  const { json, exitCode } = await (await useNight(['limited'], { more })).run();
  expect([exitCode, statesOf(json)]).toEqual([3, { limited: 'open' }]);
  expect(json.reason).toMatch(/usage limit.*2100-01-01.*advisor run --resume/);
});
