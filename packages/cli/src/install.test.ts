import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const configs = {
  '.codex/config.toml': '# mine\nmodel   = "x"\n\n[mcp_servers.other] # theirs\ncommand = "y"',
  '.codex/hooks.json': '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"z"}]}]}}',
  '.claude/settings.json': '{\r\n\t"permissions": { "allow": ["Read"] },\r\n\t"model": "x"\r\n}',
};

function withHosts(files = configs) {
  const scratch = useScratch({}, 'ak spaced ');
  writeFiles(scratch.home, files);
  const snapshot = () =>
    Object.fromEntries(
      readdirSync(scratch.home, { recursive: true, withFileTypes: true })
        .map((entry) => [entry, join(entry.parentPath, entry.name)])
        .filter(([, path]) => !path.startsWith(scratch.advisorHome))
        .map(([entry, path]) => [
          relative(scratch.home, path),
          entry.isFile() && readFileSync(path, 'utf8'),
        ]),
    );
  return { ...scratch, snapshot };
}

test("install twice and uninstall leave only the user's own edits", async () => {
  const { advisorJson, snapshot, home } = withHosts();
  const before = snapshot();
  const first = await advisorJson(['install', '--yes']);
  expect(first.json.hosts.map(({ host }) => host)).toEqual(['claude-code', 'codex']);
  const installed = snapshot();
  const second = await advisorJson(['install', '--yes']);
  expect(second.json.hosts.flatMap(({ changes }) => changes)).toEqual([]);
  expect(snapshot()).toEqual(installed);

  const edit = (files) => ({
    '.codex/config.toml': files['.codex/config.toml'].replace('"x"', '"new"'),
    '.claude/settings.json': files['.claude/settings.json'].replace('"Read"', '"Grep", "Read"'),
  });
  writeFiles(home, edit(installed));
  await advisorJson(['uninstall', '--yes']);
  expect(snapshot()).toEqual({ ...before, ...edit(before) });
});

test('without a terminal and without --yes, or in a dry run, nothing changes', async () => {
  const { advisor, advisorJson, snapshot, advisorHome } = withHosts();
  const before = snapshot();
  const unasked = await advisor(['install'], { input: 'y\n' });
  expect([unasked.exitCode, unasked.stderr]).toEqual([2, expect.stringContaining('no terminal')]);
  const { json } = await advisorJson(['install', 'codex', '--dry-run', '--yes']);
  expect(json).toMatchObject({ applied: false, hosts: [{ host: 'codex' }] });
  expect(snapshot()).toEqual(before);
  expect(existsSync(advisorHome)).toBe(false);
});

test('a malformed config is named, and no host is changed', async () => {
  const { advisorJson, snapshot, home } = withHosts({
    ...configs,
    '.codex/hooks.json': '{"hooks":',
  });
  const before = snapshot();
  const { json, exitCode } = await advisorJson(['install', '--yes']);
  expect([exitCode, json.error.code]).toEqual([2, 'malformed_config']);
  expect(json.error.message).toContain(join(home, '.codex/hooks.json'));
  expect(snapshot()).toEqual(before);
});

test('with no host, install says what it looked for', async () => {
  const { json } = await withHosts({}).advisorJson(['install', '--yes'], { env: { PATH: '' } });
  expect(json.error).toMatchObject({ code: 'no_host', message: expect.stringContaining('Codex') });
});

test('doctor names a missing file and a kit that has moved, and install mends both', async () => {
  const { advisorJson, home, advisorHome } = withHosts();
  const faults = async () =>
    (await advisorJson(['doctor'])).json.checks.filter(
      ({ subject, state }) => subject === 'host claude-code' && state === 'fail',
    );
  await advisorJson(['install', 'claude-code', '--yes']);
  rmSync(join(home, '.claude/skills/advisor-kit/.mcp.json'));
  const launcher = join(advisorHome, 'hosts/claude-code/advisor');
  writeFileSync(launcher, readFileSync(launcher, 'utf8').replace(/^entry=.*/m, 'entry=/moved'));

  const fix = 'Run `advisor install claude-code`.';
  expect(await faults()).toMatchObject([
    { detail: expect.stringContaining('.mcp.json is missing'), fix },
    { detail: expect.stringContaining('no longer at /moved'), fix },
  ]);
  await advisorJson(['install', 'claude-code', '--yes']);
  expect(await faults()).toEqual([]);
});
