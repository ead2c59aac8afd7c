import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellStep } from '@advisor-kit/testkit/models';
import { expect, test } from 'vitest';
import { useRig, verdict } from '../session/fixtures/rig.js';

test('a led Claude Code that enters a worktree is checked and shown there', async () => {
  const rig = await useRig('claude', { state: 'good\n', '.env': 'plain-canary\n' });
  await rig.scratch.advisor(['config', 'set', 'checks', 'grep good state']);
  await rig.scratch.advisor(['config', 'set', 'lead.checkRetries', '0']);
  rig.workerSays(
    rig.startsLead(),
    { calls: [{ name: 'EnterWorktree', input: { name: 'side' } }] },
    shellStep('echo broken > state; cat .env'),
    'Nothing remains.',
    'Nothing remains.',
  );
  rig.advisorSays(verdict('nothing_left'), verdict('nothing_left'));
  const terminal = await rig.open();
  await terminal.submit('Lead this');
  await terminal.waitFor(/The lead is (waiting|done)/);

  expect(await rig.lead()).toMatchObject({ hold: { cause: 'check_failed' } });
  expect(readFileSync(join(rig.scratch.project, 'state'), 'utf8')).toBe('good\n');
  expect(rig.heard().join()).toContain('plain-canary');
  const [{ userText }] = rig.advisor.requests;
  expect(userText).toContain('-good\n+broken');
  expect(userText).not.toMatch(/plain-canary|You are not shown/);
});
