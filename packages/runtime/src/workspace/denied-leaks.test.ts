// Side doors by which the lines of a denied file could reach the advisor.
import { defaultSettings } from '@advisor-kit/core/settings';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { readSubject } from '../review/subject.js';
import { createKit } from '../system/kit.js';
import { runChecks } from './checks.js';
import { readAttachment } from './files.js';
import { cleanToolCalls } from './tool-calls.js';

const settings = { ...defaultSettings, denyPaths: ['/private/'] };

function setUp() {
  const scratch = useScratch({ 'private/a.txt': 'TODO canary\n', 'src/a.ts': 'TODO mine\n' });
  return { scratch, kit: createKit({ env: scratch.env, cwd: scratch.project }) };
}

test('a worktree inside the project has the same denied paths', async () => {
  const { scratch, kit } = setUp();
  scratch.git('worktree', 'add', '-q', 'trees/one');
  const path = 'trees/one/private/a.txt';
  await expect(readAttachment(kit, settings, path)).rejects.toMatchObject({ code: 'denied_path' });
  expect((await readAttachment(kit, settings, 'trees/one/src/a.ts')).text).toContain('mine');
  const toolCalls = [{ name: 'read', kind: 'read', paths: [path], input: '', result: 'canary' }];
  const cleaned = await cleanToolCalls(kit, settings, { toolCalls }, { input: 99, result: 99 });
  expect(cleaned.toolCalls[0].result).toContain('Withheld');
});

test('a check that searches the project quotes no denied file', async () => {
  const lead = { id: 'lead', checks: ['! git grep -n TODO'] };
  const { output } = await runChecks(setUp().kit, settings, {
    commands: lead.checks,
    journal: { mode: 'lead', run: lead.id },
  });
  expect(output).toBe('private/a.txt: (withheld: a denied path)\nsrc/a.ts:1:TODO mine');
});

test("a patch's message ends where its first file begins", async () => {
  const { scratch, kit } = setUp();
  const diff = '--- a/private/a.txt\n+++ b/private/a.txt\n@@ -1 +1 @@\n-a\n+canary\n';
  scratch.write({ 'fix.patch': `Subject: Mend it\n\n${diff}` });
  const subject = await readSubject(kit, settings, { patch: 'fix.patch' });
  expect(subject.opening).toContain('Mend it');
  expect(JSON.stringify(subject)).not.toContain('canary');
});
