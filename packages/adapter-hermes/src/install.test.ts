import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hermesRules } from '@advisor-kit/core/hermes';
import { writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const config = '# Mine\nplugins:\n  enabled:\n    - advisor\n';

test('install enables the plugin in the active profile, and uninstall restores it', async () => {
  const scratch = useScratch();
  const root = join(scratch.home, '.hermes');
  writeFiles(root, { active_profile: 'work\n', 'profiles/work/config.yaml': config });
  const read = (name) => readFileSync(join(root, 'profiles/work', name), 'utf8');

  const { stdout } = await scratch.advisor(['install', 'hermes', '--yes']);
  expect(stdout).toMatch(/150 calls[\s\S]*hermes plugins disable advisor/);
  expect(read('config.yaml')).toBe(`${config}    - advisor-kit\n`);
  expect(read('plugins/advisor-kit/child.py')).toContain(`PROTOCOL = ${hermesRules.protocol}\n`);
  const { path } = JSON.parse(read('plugins/advisor-kit/launcher.json'));
  const greeting = (await scratch.run(path, ['hermes', 'serve'])).stdout;
  expect(JSON.parse(greeting)).toEqual({ type: 'hello', protocol: hermesRules.protocol });
  expect((await scratch.advisor(['doctor'])).stdout).toContain('"advisor" is enabled too');

  await scratch.advisor(['uninstall', 'hermes', '--yes']);
  expect(read('config.yaml')).toBe(config);
  expect(existsSync(join(root, 'profiles/work/plugins/advisor-kit'))).toBe(false);
});

test('a plugins.enabled that is no list, which Hermes ignores, is named and left alone', async () => {
  const scratch = useScratch();
  const home = join(scratch.root, 'elsewhere');
  writeFiles(home, { 'config.yaml': 'plugins:\n  enabled: advisor-kit\n' });
  const options = { env: { HERMES_HOME: home } };
  const { stderr, exitCode } = await scratch.advisor(['install', 'hermes', '--yes'], options);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/plugins\.enabled.*list/)]);
  expect(existsSync(join(home, 'plugins'))).toBe(false);
});
