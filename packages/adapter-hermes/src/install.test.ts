import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { formatCount } from '@advisor-kit/core';
import { budgetRules } from '@advisor-kit/core/rules/budget';
import { consultRules } from '@advisor-kit/core/rules/consult';
import { createKit } from '@advisor-kit/runtime';
import { writeFiles } from '@advisor-kit/testkit';
import { hermesPlugin } from '@advisor-kit/testkit/hosts';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { protocolVersion } from './protocol.js';
import { serve } from './serve.js';

const config = '# Mine\nplugins:\n  enabled:\n    - advisor\n';

test('install enables the plugin in the active profile, and uninstall restores it', async () => {
  const scratch = useScratch();
  const root = join(scratch.home, '.hermes');
  writeFiles(root, { active_profile: 'work\n', 'profiles/work/config.yaml': config });
  const read = (name) => readFileSync(join(root, 'profiles/work', name), 'utf8');

  const { stdout } = await scratch.advisor(['install', 'hermes', '--yes']);
  expect(stdout).toMatch(/150 calls[\s\S]*hermes plugins disable advisor/);
  expect(read('config.yaml')).toBe(`${config}    - advisor-kit\n`);
  expect(read('plugins/advisor-kit/child.py')).toContain(`PROTOCOL = ${protocolVersion}\n`);
  const { path } = JSON.parse(read('plugins/advisor-kit/launcher.json'));
  const greeting = (await scratch.run(path, ['hermes', 'serve'])).stdout;
  expect(JSON.parse(greeting)).toEqual({ type: 'hello', protocol: protocolVersion });
  const doctor = await scratch.advisor(['doctor']);
  expect(doctor.stdout).toContain('"advisor" is enabled too');
  expect(doctor.stdout).toMatch(/backend codex\n {2}warn {2}program/);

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

function hermesFound() {
  const scratch = useScratch();
  const home = join(scratch.home, '.hermes');
  writeFiles(home, { 'config.yaml': '' });
  const install = async (args, env = {}) =>
    (await scratch.advisor(['install', ...args, '--yes'], { env })).stdout;
  async function type(text) {
    const command = { type: 'command', id: 1, home, cwd: scratch.project, session: 'one' };
    const [input, output] = [new PassThrough(), new PassThrough()];
    const served = serve(createKit({ env: scratch.env }), input, output);
    input.write(`${JSON.stringify({ ...command, arguments: text })}\n`);
    for await (const line of createInterface({ input: output })) {
      const message = JSON.parse(line);
      if (message.type !== 'reply') continue;
      input.end();
      await served;
      return message.text;
    }
  }
  return { scratch, install, type };
}

test('an install that only finds Hermes leaves review off, until the user asks', async () => {
  const { scratch, install, type } = hermesFound();
  expect(await install([])).toContain('Review is off there until you type /advisor on');
  expect((await scratch.advisor(['doctor'])).stdout).toMatch(/up to date[\s\S]*off until you/);
  expect(await type('status')).toContain('Review is off');
  expect(await install(['hermes'])).toMatch(/Review is then on[\s\S]*150 calls/);
  expect(await type('status')).toContain('Review is on');
});

test('an upgrade leaves review as the user switched it', async () => {
  const { install, type } = hermesFound();
  await install(['hermes']);
  await install([]);
  expect(await type('status')).toContain('Review is on');
  await type('off');
  await install(['hermes']);
  expect(await type('status')).toContain('Review is off');
});

test("an agent's install never turns review on, even where it was on before", async () => {
  const { scratch, install, type } = hermesFound();
  const asAgent = { CLAUDECODE: '1' };
  expect(await install(['hermes'], asAgent)).toContain('Review is off there');
  expect(await type('status')).toContain('Review is off');
  await type('on');
  expect(await type('status')).toContain('Review is on');
  await scratch.advisor(['uninstall', 'hermes', '--yes']);
  await install(['hermes'], asAgent);
  expect(await type('status')).toContain('Review is off');
});

test("the text that Hermes's own installer shows has the default caps", () => {
  const text = readFileSync(new URL('../plugin/after-install.md', import.meta.url), 'utf8');
  for (const { calls, tokens, dollars } of [budgetRules.run, budgetRules.day]) {
    expect(text).toContain(`${calls} calls, ${formatCount(tokens)} tokens or $${dollars} `);
  }
});

test("the consult tool's fields are those of the rules", () => {
  const { properties } = JSON.parse(
    readFileSync(join(hermesPlugin, 'consult.json'), 'utf8'),
  ).parameters;
  for (const { name, about } of consultRules.fields)
    expect(properties[name].description).toBe(about);
  expect(properties.moment.enum).toEqual(Object.keys(consultRules.moments));
});
