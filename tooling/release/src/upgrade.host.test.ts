// Each earlier release, built from this repository's history, is installed and used. npm then puts
// this one in its place.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createScratch, repositoryRoot, writeFiles } from '@advisor-kit/testkit';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { npmInstall } from './new-user.js';
import { kitVersion } from './versions.js';
import { adapterHosts, packAll, packRelease } from './workspace.js';

const own = {
  '.codex/config.toml': '# mine\nmodel   = "x"\n',
  '.codex/hooks.json': '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"z"}]}]}}',
  '.claude/settings.json': '{\r\n\t"model": "x"\r\n}',
  '.gemini/settings.json': '{\n  // mine\n  "ui": { "theme": "x" }\n}\n',
  '.hermes/config.yaml': '# mine\nplugins:\n  enabled: [other]\n',
};

const packed = createScratch();
let present;
beforeAll(async () => {
  present = await packAll(packed.root);
});
afterAll(packed.remove);

/** Every file and folder, apart from what the kit keeps for itself. */
const homeOf = (scratch) =>
  Object.fromEntries(
    readdirSync(scratch.home, { recursive: true, withFileTypes: true })
      .map((entry) => [entry, join(entry.parentPath, entry.name)])
      .filter(([, path]) => !path.startsWith(scratch.advisorHome))
      .map(([entry, path]) => [
        relative(scratch.home, path),
        entry.isFile() && readFileSync(path, 'utf8'),
      ]),
  );

// A shallow clone has no earlier release to build.
const hasHistory =
  spawnSync('git', ['cat-file', '-e', '73c7dc1'], { cwd: repositoryRoot }).status === 0;

describe.runIf(hasHistory).each([
  ['0.1.0', '73c7dc1', ['claude-code', 'codex', 'herdr', 'hermes']],
  ['0.2.0', '8446685', ['claude-code', 'codex', 'gemini-cli', 'herdr', 'hermes']],
])('from %s', (version, commit, hosts) => {
  let earlier;
  beforeAll(async () => {
    earlier = await packRelease(commit);
  });
  const install = ['install', ...hosts, '--yes'];

  async function setUp() {
    const scratch = useScratch();
    writeFiles(scratch.home, own);
    const npm = (tarballs) => npmInstall(scratch, ['--global', '--offline', ...tarballs]);
    const bin = await npm(earlier);
    async function advisor(...args) {
      const { stdout, stderr, exitCode } = await scratch.run(bin, [...args, '--json']);
      expect({ exitCode, stderr }, stdout).toEqual({ exitCode: 0, stderr: '' });
      return JSON.parse(stdout);
    }
    expect((await scratch.run(bin, ['--version'])).stdout).toBe(version);
    const upgrade = (adapters = adapterHosts) =>
      npm([present.cli, ...adapters.map((host) => present[`adapter-${host}`])]);
    return { scratch, bin, advisor, upgrade, before: homeOf(scratch) };
  }

  test('an install for every host upgrades in place, and then uninstalls exactly', async () => {
    const { scratch, advisor, upgrade, before } = await setUp();
    await advisor(...install);
    const codexHooks = () => JSON.parse(homeOf(scratch)['.codex/hooks.json']).hooks;
    const trusted = codexHooks();

    await upgrade();
    await advisor(...install);
    // Codex trusts a hook by its place and its definition.
    for (const [event, rows] of Object.entries(trusted)) {
      expect(codexHooks()[event].slice(0, rows.length)).toEqual(rows);
    }
    expect(JSON.stringify(codexHooks())).toContain('hook guard');
    for (const host of hosts) {
      const launcher = join(scratch.advisorHome, 'hosts', host, 'advisor');
      expect((await scratch.run(launcher, ['--version'])).stdout).toBe(kitVersion());
    }
    expect((await advisor(...install)).hosts.flatMap(({ changes }) => changes)).toEqual([]);
    const upgraded = homeOf(scratch);

    await advisor('uninstall', '--yes');
    expect(homeOf(scratch)).toEqual(before);
    await advisor(...install);
    expect(Object.keys(upgraded).sort()).toEqual(Object.keys(homeOf(scratch)).sort());
  });

  test('an install that was not made again still guards, and uninstalls exactly', async () => {
    const { scratch, advisor, upgrade, before } = await setUp();
    await advisor(...install);
    await upgrade();
    if (version !== '0.1.0') {
      await advisor('guard', 'on');
      const input = JSON.stringify({
        ...{ session_id: 's', cwd: scratch.project, hook_event_name: 'PreToolUse' },
        ...{ tool_name: 'Bash', tool_input: { command: 'git push --force origin main' } },
      });
      const hook = join(scratch.advisorHome, 'hosts/claude-code/hook');
      expect((await scratch.run(hook, ['guard'], { input })).stdout).toContain('"deny"');
    }
    await advisor('uninstall', '--yes');
    expect(homeOf(scratch)).toEqual(before);
  });

  test('an adapter that was left behind is named', async () => {
    const { scratch, bin, upgrade } = await setUp();
    await upgrade(['claude-code']);
    const { exitCode, stderr } = await scratch.run(bin, ['install', 'codex', '--yes']);
    expect(exitCode).toBe(1);
    expect(stderr).toContain(`@advisor-kit/adapter-codex is at ${version}`);
  });

  test('the settings, advice, notes, plans, spend and journal are all there', async () => {
    const { scratch, advisor, upgrade } = await setUp();
    const note = { severity: 'concern', text: 'It drops the greeting.', file: 'README.md' };
    const model = await useModel(({ userText }) =>
      userText.includes('Ready?') ? 'Ship it.' : JSON.stringify({ notes: [note] }),
    );
    await advisor('config', 'set', 'baseUrl', model.baseUrl);
    await advisor('config', 'set', 'model', 'scripted');
    await advisor('consult', 'Ready?', '--task', 'login');
    scratch.write({ 'README.md': 'bye\n' });
    const { notes } = await advisor('review', 'run', '--diff', '--session', 'main');
    const tasks = [
      { id: 'a', title: 'First' },
      { id: 'b', title: 'Second', needs: ['a'] },
    ];
    await advisor('plan', 'start', '--plan', 'p', '--text', JSON.stringify({ tasks }));
    await advisor('plan', 'report', 'a', 'DONE', '--plan', 'p');
    const stored = async () => ({
      log: await advisor('log'),
      today: (await advisor('status')).today,
      plan: await advisor('plan', 'status', '--plan', 'p'),
    });
    const old = await stored();
    expect(old.today).toBeDefined();

    await upgrade();
    expect(await stored()).toMatchObject(old);
    expect(await advisor('consult', 'Ready?', '--task', 'login')).toMatchObject({
      advice: 'Ship it.',
    });
    expect(model.requests).toHaveLength(2);
    expect(await advisor('review', 'reject', notes[0].id)).toMatchObject({ note });
  });
});
