import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const padding = 'x'.repeat(200_000);

// A limit on the size of a file cuts a write short, as a nearly full disk does.
test.each(
  [
    ['config set web no', '.advisor-kit/config.yaml', `# ${padding}\n`],
    ['install claude-code --yes', '.claude/settings.json', `{"note": "${padding}"}`],
  ].map(([command, file, content]) => ({ command, file, content })),
)('a short write fails `$command`, and leaves the old file', async ({ command, file, content }) => {
  const { home, run } = useScratch();
  const path = join(home, file);
  writeFiles(home, { [file]: content });
  const { exitCode, stderr } = await run('sh', ['-c', `ulimit -f 150; advisor ${command}`]);

  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`Cannot write ${path}`)]);
  expect(readFileSync(path, 'utf8') === content).toBe(true);
  expect(readdirSync(dirname(path)).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});

// The mount lives in a namespace of its own, and ends with the command.
const canMount = spawnSync('unshare', ['-rm', 'true']).status === 0;

test.skipIf(!canMount).each(['config set web no', 'install codex --yes', 'review on', 'guard on'])(
  '`%s` names a read-only home as the cause',
  async (command) => {
    const line = `mount -t tmpfs -o ro none "$HOME" && advisor ${command}`;
    const { exitCode, stderr } = await useScratch().run('unshare', ['-rm', 'sh', '-c', line]);
    expect([exitCode, stderr]).toEqual([
      1,
      expect.stringMatching(/read-only file system.*ADVISOR_HOME/s),
    ]);
  },
);
