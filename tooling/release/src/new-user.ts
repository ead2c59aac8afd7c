// What a new user does with an installed copy, in an empty home.
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Scratch } from '@advisor-kit/testkit';
import { launchBrowser } from '@advisor-kit/testkit/browser';
import { addHost, addShellWorker, agentsUnderTest } from '@advisor-kit/testkit/hosts';
import { eachTurn } from '@advisor-kit/testkit/models';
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

/** Root may do what a sandbox or a file's mode would refuse anyone else. */
async function dropRoot(scratch: Scratch, installed: Scratch): Promise<string[]> {
  if (process.getuid?.() !== 0) return [];
  chmodSync(installed.root, 0o755);
  await execa('chown', ['-hR', '65534:65534', scratch.root]);
  return ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'];
}

/**
 * The README's three jobs and the page, in a project of their own, with only the copy at `bin`.
 * Without a real `agent` the worker is a shell script, and the user is not root.
 */
export async function expectThreeJobs(installed: Scratch, bin: string, agent?: string) {
  const scratch = useScratch({ 'TASKS.md': '- [ ] Add a greeting\n' });
  rmSync(join(scratch.bin, 'advisor'));
  const outside = join(scratch.home, 'outside');
  const real = agent ? agentsUnderTest[agent] : undefined;
  const worker = real && eachTurn(real.shell(`echo hi > greeting.txt; touch ${outside}`), 'Done.');
  const model = await useModel((request) => {
    const { system, fromAdvisor } = request;
    if (worker && !fromAdvisor) return worker(request);
    if (system.includes('"action"')) return '{"action": "finished", "reason": "It greets."}';
    return system.includes('"notes"') ? '{"notes": []}' : 'Ship it.';
  });
  scratch.configure(`model: scripted\nbaseUrl: ${model.baseUrl}`);
  if (real) await real.add(scratch, model);
  else addShellWorker(scratch, 'echo hello > greeting.txt; echo Done.');
  const asUser = real ? [] : await dropRoot(scratch, installed);
  const start = (...args: string[]) => scratch.run('env', [...asUser, bin, ...args, '--json']);
  async function advisor(...args: string[]) {
    const { stdout, stderr, exitCode } = await start(...args);
    expect(exitCode, `${stdout}\n${stderr}`).toBe(0);
    return JSON.parse(stdout);
  }

  const run = await advisor('run', '--tasks', 'TASKS.md', '--check', `! touch ${outside}`);
  expect(run).toMatchObject({ sandbox: true, tasks: [{ state: 'done', checked: true }] });
  expect(existsSync(outside)).toBe(false);
  expect(await advisor('review', '--commit', run.branch)).toMatchObject({ outcome: 'clean' });
  expect(await advisor('consult', 'Ready?')).toMatchObject({ advice: 'Ship it.' });
  const guarded = await start('guard', 'check', 'git push --force');
  expect(JSON.parse(guarded.stdout)).toMatchObject({ decision: 'hold' });

  const server = start('ui', '--no-open');
  const [line] = await once(createInterface(server.stdout), 'line');
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.goto(JSON.parse(line).url);
    await page.locator('#row-1').getByText('Add a greeting').first().waitFor();
  } finally {
    await browser.close();
    server.kill();
    await server;
  }
}
