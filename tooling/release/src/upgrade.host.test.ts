// The first release, built from this repository's history, installs. This one takes over.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { repositoryRoot, writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { pnpm } from './workspace.js';

const firstRelease = '73c7dc1';
const isInHistory =
  spawnSync('git', ['cat-file', '-e', firstRelease], { cwd: repositoryRoot }).status === 0;
const hosts = ['claude-code', 'codex', 'hermes'];
const own = {
  '.codex/config.toml': '# mine\nmodel   = "x"\n',
  '.codex/hooks.json': '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"z"}]}]}}',
  '.claude/settings.json': '{\r\n\t"model": "x"\r\n}',
  '.hermes/config.yaml': '# mine\nplugins:\n  enabled: [other]\n',
};

test.runIf(isInHistory)(
  'an install made by 0.1.0 upgrades in place, and then uninstalls exactly',
  async () => {
    const scratch = useScratch();
    const old = join(scratch.root, 'old');
    mkdirSync(old);
    await execa('git', ['archive', firstRelease], { cwd: repositoryRoot }).pipe('tar', [
      '-x',
      '-C',
      old,
    ]);
    await pnpm(old, ['build']);
    writeFiles(scratch.home, own);
    const home = () =>
      Object.fromEntries(
        readdirSync(scratch.home, { recursive: true, withFileTypes: true })
          .map((entry) => [entry, join(entry.parentPath, entry.name)])
          .filter(([, path]) => !path.startsWith(scratch.advisorHome))
          .map(([entry, path]) => [
            relative(scratch.home, path),
            entry.isFile() && readFileSync(path, 'utf8'),
          ]),
      );
    const before = home();
    const install = ['install', ...hosts, '--yes'];
    expect(
      (await scratch.run('node', [join(old, 'packages/cli/bin/advisor.js'), ...install])).exitCode,
    ).toBe(0);
    const codexHooks = () => JSON.parse(home()['.codex/hooks.json']).hooks;
    const trusted = codexHooks();

    expect((await scratch.advisor(install)).exitCode).toBe(0);
    // Codex trusts a hook by its place and its definition.
    for (const [event, rows] of Object.entries(trusted)) {
      expect(codexHooks()[event].slice(0, rows.length)).toEqual(rows);
    }
    expect(JSON.stringify(codexHooks())).toContain('hook guard');
    for (const host of hosts) {
      expect(
        readFileSync(join(scratch.advisorHome, 'hosts', host, 'advisor'), 'utf8'),
      ).not.toContain(old);
    }
    const again = await scratch.advisorJson(install);
    expect(again.json.hosts.flatMap(({ changes }) => changes)).toEqual([]);

    await scratch.advisor(['uninstall', '--yes']);
    expect(home()).toEqual(before);
  },
);
