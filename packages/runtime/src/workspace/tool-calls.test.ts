import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { defaultSettings } from '@advisor-kit/core/settings';
import { useScratch } from '@advisor-kit/testkit/vitest';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { cleanToolCalls } from './tool-calls.js';

function setUp() {
  const scratch = useScratch({ '.env': '', 'src/a.ts': '' });
  symlinkSync('.env', join(scratch.project, 'harmless.txt'));
  const kit = createKit({ env: scratch.env, cwd: scratch.project });
  const settings = { ...defaultSettings, denyPaths: ['data (old)/', '/private/', '/src/own.ts'] };
  return async (call, cwd) => {
    const toolCalls = [{ name: 'tool', input: '', result: 'canary', ...call }];
    const turn = { toolCalls, cwd: cwd && join(scratch.project, cwd) };
    const cleaned = await cleanToolCalls(kit, settings, turn, { input: 900, result: 900 });
    return JSON.stringify(cleaned.toolCalls);
  };
}

const shell = (command, more) => ({ kind: 'shell', command, input: command, ...more });
const untyped = (input) => ({ input: JSON.stringify(input) });

test('what a call reads from a denied path, or writes to one, is withheld', async () => {
  const clean = setUp();
  const calls = [
    shell('cat .env'),
    shell('cat .env*'),
    shell('cat harmless.txt'),
    shell('head "data (old)/a.csv"'),
    shell('head data\\ \\(old\\)/a.csv'),
    shell('cd private && cat notes.txt'),
    shell('git show HEAD:.env'),
    shell('docker compose --env-file=.env config'),
    shell('cat ~/.aws/credentials'),
    shell(`python -c "print(open('.env').read())"`),
    shell("cat > .env <<'E'\ncanary\nE"),
    shell('echo canary | tee -a sub/.env.local'),
    shell('grep -rn A .', { result: './src/a.ts:1:A\n./.env:3:A=canary' }),
    shell('git diff', { result: 'diff --git a/.env b/.env\n@@ -1 +1 @@\n+canary' }),
    { kind: 'read', paths: ['.env'] },
    { kind: 'edit', paths: ['src/a.ts', '.env'], input: 'canary' },
    { input: 'cat .env' },
    { input: '{"path": ".env", "text": "canary' },
    untyped({ cmd: 'cat .env' }),
    untyped({ command: ['bash', '-lc', 'cat .env'] }),
    untyped({ options: { filePath: 'private/a' }, content: 'canary' }),
    untyped({ paths: ['src/a.ts', 'id_rsa'] }),
    untyped({ patch: '*** Begin Patch\n*** Add File: .env\n+canary' }),
  ];
  for (const call of calls) expect(await clean(call), call.input).not.toContain('canary');
  expect(await clean(shell('cat own.ts'), 'src')).not.toContain('canary');
});

test('other calls keep their input and their result', async () => {
  const clean = setUp();
  const calls = [
    shell('cat src/a.ts 2>/dev/null'),
    shell('node -e "console.log(process.env)"'),
    shell('git diff', { result: 'diff --git a/.env b/.env\n+x\ndiff --git a/a b/a\n+canary' }),
    { kind: 'edit', paths: ['.gitignore'], input: '.env' },
    { kind: 'agent', input: '{"prompt": "Leave .env alone"}' },
    untyped({ path: '.gitignore', content: '.env' }),
  ];
  for (const call of calls) expect(await clean(call), call.input).toContain('canary');
});

test('no text breaks the step', async () => {
  const clean = setUp();
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.json(), fc.string());
  const property = fc.asyncProperty(text, text, async (input, result) => {
    await clean({ input, result });
    expect(await clean(shell(`cat .env ; ${input}`))).not.toContain('canary');
  });
  await fc.assert(property, { seed: 12, numRuns: 100 });
});
