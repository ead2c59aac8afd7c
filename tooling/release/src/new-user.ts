// What a new user does with an installed copy, in an empty home.
import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Scratch } from '@advisor-kit/testkit';
import { addHost, addShellWorker } from '@advisor-kit/testkit/hosts';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { execa } from 'execa';
import { expect } from 'vitest';
import { packageManagerEnv } from './workspace.js';

/** Runs npm with a global folder inside the scratch, and returns the path of `advisor` there. */
export async function npmInstall(scratch: Scratch, args: string[], cwd = scratch.project) {
  const prefix = join(scratch.root, 'npm prefix');
  await execa('npm', ['install', '--no-audit', '--no-fund', ...args], {
    cwd,
    env: { ...packageManagerEnv, npm_config_prefix: prefix },
    extendEnv: false,
  });
  const isGlobal = args.includes('--global');
  return isGlobal ? join(prefix, 'bin/advisor') : join(cwd, 'node_modules/.bin/advisor');
}

/** Builds skills, installs the host and consults, with only the copy at `bin`. */
export async function expectWorkingInstall(scratch: Scratch, bin: string, host: string) {
  const link = join(scratch.bin, 'advisor');
  rmSync(link);
  symlinkSync(bin, link);
  const model = await useModel(() => 'Ship it.');
  const via = host === 'codex' ? 'codex' : 'claude';
  await addHost(scratch, via, model);
  async function advisor(...args: string[]) {
    const { stdout, stderr, exitCode } = await scratch.run(link, [...args, '--json']);
    expect(exitCode, `${stdout}\n${stderr}`).toBe(0);
    return JSON.parse(stdout);
  }

  const { out, skills } = await advisor('skills', 'build', '--out', 'skills');
  expect(readdirSync(out)).toEqual(skills.toSorted());
  expect(existsSync(join(out, 'executor-advisor/references/manual.md'))).toBe(true);

  await advisor('install', host, '--yes');
  expect(readdirSync(join(scratch.advisorHome, 'hosts'))).toEqual([host]);
  expect(await advisor('consult', 'Ready?', '--via', via)).toMatchObject({ advice: 'Ship it.' });
  await advisor('uninstall', host, '--yes');
}

/** The README's three jobs, in a project of their own, with only the copy at `bin`. */
export async function expectThreeJobs(bin: string) {
  const scratch = useScratch({ 'TASKS.md': '- [ ] Add a greeting\n' });
  rmSync(join(scratch.bin, 'advisor'));
  const model = await useModel(({ system }) => {
    if (system.includes('"action"')) return '{"action": "finished", "reason": "It greets."}';
    return system.includes('"notes"') ? '{"notes": []}' : 'Ship it.';
  });
  scratch.configure(`model: scripted\nbaseUrl: ${model.baseUrl}`);
  addShellWorker(scratch, 'echo hello > greeting.txt; echo Done.');
  const advisor = async (...args: string[]) =>
    JSON.parse(String((await scratch.run(bin, [...args, '--json'])).stdout));

  const night = await advisor('run', '--tasks', 'TASKS.md', '--check', 'test -f TASKS.md');
  expect(night).toMatchObject({ tasks: [{ state: 'done' }] });
  expect(await advisor('review', '--commit', night.branch)).toMatchObject({ outcome: 'clean' });
  expect(await advisor('consult', 'Ready?')).toMatchObject({ advice: 'Ship it.' });
  expect(await advisor('guard', 'check', 'git push --force')).toMatchObject({ decision: 'hold' });
}
