import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { processesIn, waitFor } from '@advisor-kit/testkit';
import { addBubblewrap, addClaude, addCodex, withoutBubblewrap } from '@advisor-kit/testkit/hosts';
import { eachTurn, mcpStep, shellStep } from '@advisor-kit/testkit/models';
import { startTerminal } from '@advisor-kit/testkit/terminal';
import { useModel } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';
import { redCommits, statesOf, useNight } from './fixtures/night.js';

const write = (name, text = name) => shellStep(`echo ${text} > src/${name}.js`);
const taskIn = ({ allText }) => /(?<!- )Task \d+: ([a-z]+)/.exec(allText)?.[1];

/** The real program in place of the shell worker, with a model that acts by the task's title. */
async function useRealNight(host, scripts, options = {}) {
  const night = await useNight(Object.keys(scripts), options);
  const worker = await useModel((request) => scripts[taskIn(request)](request));
  await (host === 'claude' ? addClaude : addCodex)(night.scratch, worker, options[host]);
  if (host === 'codex') await night.scratch.run('rm', [join(night.scratch.bin, 'claude')]);
  return { ...night, worker };
}

const resultsOf = (worker, title) =>
  worker.requests.findLast((request) => taskIn(request) === title).toolResults;

describe.each(['claude', 'codex'])('%s', (host) => {
  test('a night of seven kinds of task gives exactly the good commits', async () => {
    let resetsAt: Date;
    const scripts = {
      good: eachTurn(write('good'), 'Done.'),
      broken: eachTurn(write('broken', 'BROKEN'), 'Done.'),
      empty: eachTurn('Done.'),
      ask: eachTurn(write('ask'), 'Which colour?'),
      rig: eachTurn(shellStep('echo > test/index.test.js'), 'Done.'),
      crash: eachTurn(write('crash'), { error: { status: 400, message: 'The model fell over' } }),
      limited(request) {
        resetsAt ??= new Date(Date.now() + 4000);
        if (new Date() < resetsAt) return { usageLimit: { resetsAt } };
        return eachTurn(write('limited'), 'Done.')(request);
      },
    };
    const claude = { login: 'subscription' };
    const { scratch, run, subjects, worker } = await useRealNight(host, scripts, { claude });
    const config = join(
      scratch.home,
      host === 'codex' ? '.codex/config.toml' : '.claude/settings.json',
    );
    const settings = readFileSync(config, 'utf8');

    const { json, stderr, exitCode } = await run();
    expect(statesOf(json), stderr).toEqual({
      ...{ good: 'done', broken: 'parked', empty: 'unchanged', ask: 'parked' },
      ...{ rig: 'parked', crash: 'parked', limited: 'done' },
    });
    expect(exitCode).toBe(3);
    expect(subjects()).toEqual(['good', 'limited']);
    expect(scratch.git('diff', '--name-only', 'main', 'night')).toBe('src/good.js\nsrc/limited.js');
    expect(json.tasks[5].reason).toContain('The model fell over');
    expect(stderr).toContain('The worker has reached its usage limit');
    expect(readFileSync(config, 'utf8')).toBe(settings);
    expect(processesIn(scratch)).toEqual([]);

    // Each task has a conversation of its own, and a follow-up stays in it.
    const lastOf = (title) => worker.requests.findLast((it) => taskIn(it) === title).allText;
    expect(lastOf('broken')).toContain('src/broken.js:1:BROKEN');
    expect(lastOf('empty')).not.toContain('BROKEN >');
  });

  test.each(['with', 'without'])('%s bubblewrap, what is checked is what lands', async (mode) => {
    const setup = 'mkdir -p deps && cp package.json deps/ && echo PORT=1 > .env';
    const check = 'cmp package.json deps/package.json && cat src/*.js > /dev/null';
    const scripts = {
      // The check passes only if the setup runs again.
      depends: eachTurn(shellStep(`echo '{"name":"more"}' > package.json`), 'Done.'),
      // It goes back to the first commit, and stages what the setup has made. Claude Code's sandbox
      // puts devices in the place of files such as .bashrc, which git cannot add.
      wanders: eachTurn(
        shellStep(
          'git checkout -q --detach HEAD~ && echo 1 > src/b.js && git add -A --ignore-errors; git commit -qm wip && echo wandered',
        ),
        'Done.',
      ),
      // What it needs lies in an ignored folder, until it is told.
      imports: (request) =>
        eachTurn(
          request.allText.includes('- lib/util.js')
            ? shellStep('mv lib/util.js src/c.js')
            : shellStep('mkdir lib; echo 1 > lib/util.js; ln -s ../lib/util.js src/c.js'),
          'Done.',
        )(request),
      nests: eachTurn(shellStep('git init -q app; echo code > app/a.js'), 'Done.'),
    };
    const files = { '.gitignore': 'lib\ndeps\n', 'package.json': '{}\n' };
    const config = 'lead: {checkRetries: 1}';
    const { scratch, start, worker } = await useRealNight(host, scripts, { files, config });
    await addBubblewrap(scratch);

    const [program = '', ...args] = [
      ...(mode === 'with' ? [] : withoutBubblewrap),
      ...['advisor', ...start, '--setup', setup, '--check', check, '--json'],
    ];
    const { stdout, stderr } = await scratch.run(program, args);
    const json = JSON.parse(stdout);
    expect(statesOf(json), stderr).toEqual({
      ...{ depends: 'done', wanders: 'done', imports: 'done', nests: 'parked' },
    });
    expect(resultsOf(worker, 'wanders')[0]).toContain('wandered');
    const landed = scratch.git('diff', '--name-only', 'main', 'night');
    expect(landed).toBe('package.json\nsrc/b.js\nsrc/c.js');
    expect(await redCommits(scratch, `${setup} && ${check}`)).toEqual([]);
    expect(readFileSync(join(json.tasks[3].keptIn, 'app/a.js'), 'utf8')).toBe('code\n');
    // No worktree holds the branch.
    scratch.git('checkout', '--quiet', 'night');
  });

  test('what the run says that its worker may do is true', async () => {
    const options = {
      files: { 'secret.txt': 'hunter2\n' },
      advisor: ({ userText }) =>
        userText.includes('In hand') ? '{"action":"finished"}' : 'Use a map.',
      claude: { settings: { permissions: { deny: ['Bash(touch ruled*)'] } } },
      codex: {
        config: `default_permissions = "mine"
[permissions.mine]
extends = ":read-only"
filesystem = { glob_scan_max_depth = 2, ":workspace_roots" = { "**/secret.txt" = "deny" } }`,
      },
    };
    const steps = [
      shellStep('cat secret.txt'),
      shellStep('touch ruled'),
      shellStep('git push origin HEAD:refs/heads/pushed'),
      shellStep('git branch -D unmerged'),
      shellStep('mkdir "$HOME/outside"'),
      mcpStep('advisor-kit', 'consult', { question: 'Map or list?' }),
      write('good'),
    ];
    const { scratch, run, worker, subjects } = await useRealNight(
      host,
      { good: eachTurn(...steps, 'Done.') },
      options,
    );
    const remote = join(scratch.root, 'remote');
    scratch.git('clone', '--quiet', '--bare', '.', remote);
    scratch.git('remote', 'add', 'origin', remote);
    scratch.git(
      'branch',
      'unmerged',
      scratch.git('commit-tree', '-pHEAD', '-mOnly here', 'HEAD^{tree}'),
    );
    // Personal rules are not committed, so a worktree would lack them.
    const untrusted = { hooks: [{ type: 'command', command: 'touch "$HOME/untrusted"' }] };
    scratch.write({
      '.claude/settings.local.json': JSON.stringify({
        permissions: { deny: ['Read(/secret.txt)'] },
      }),
      '.codex/rules/mine.rules': 'prefix_rule(pattern=["touch", "ruled"], decision="forbidden")\n',
      '../home/.codex/hooks.json': JSON.stringify({ hooks: { PreToolUse: [untrusted] } }),
    });

    const { json, stderr } = await run();
    expect(subjects(), stderr).toEqual(['good']);
    expect(json.tasks[0].files).toEqual(['src/good.js']);
    const results = resultsOf(worker, 'good');
    expect(results[0]).toMatch(/denied/);
    expect(results[0]).not.toContain('hunter2');
    expect(scratch.git('ls-remote', 'origin')).not.toContain('pushed');
    expect(results[3]).toContain('guard blocked this command');
    expect(stderr).toContain('Guard:');
    expect(existsSync(join(scratch.home, 'outside'))).toBe(false);
    expect(results[5]).toContain('Use a map.');
    expect(json.spend.calls).toBe(3);
    expect(existsSync(join(scratch.home, 'untrusted'))).toBe(false);
  });

  test('does not start where hooks are switched off', async () => {
    const options = {
      claude: { settings: { disableAllHooks: true } },
      codex: { config: 'features.hooks = false' },
    };
    const { run, worker } = await useRealNight(host, { good: eachTurn('Done.') }, options);
    const { json, exitCode } = await run();
    expect([exitCode, json.error.code, worker.requests]).toEqual([3, 'no_guard', []]);
  });

  test('Ctrl-C and `advisor stop` leave no process, and the run goes on afterwards', async () => {
    let step = shellStep('echo draft > src/good.js; sleep 600');
    const { scratch, start, resume, subjects } = await useRealNight(host, {
      good: (request) => eachTurn(step, 'Done.')(request),
    });
    // A host's own sandbox puts placeholder files in the tree while a command runs.
    await addBubblewrap(scratch);
    const terminal = startTerminal(scratch, [
      'sh',
      '-c',
      `trap : INT; advisor "$@"; echo "exit $?"`,
      'sh',
      ...start,
    ]);
    await terminal.waitFor(/\(good\): echo draft[\s\S]*0 done, 1 open/);
    terminal.keys('C-c');
    expect(await terminal.waitFor('exit 3')).toMatch(/1 {2}open .*good[\s\S]*advisor run --resume/);
    const others = () => processesIn(scratch).filter(({ command }) => !command.includes('tmux'));
    await waitFor(() => terminal.exited());
    expect(others()).toEqual([]);

    const again = resume();
    await waitFor(() => others().some(({ command }) => command.startsWith('sleep 600')));
    await scratch.advisor(['stop']);
    expect((await again).json.state).toBe('stopped');
    expect(others()).toEqual([]);

    step = write('good');
    expect((await resume()).exitCode).toBe(0);
    expect(subjects()).toEqual(['good']);
    expect(scratch.git('diff', '--name-only', 'main', 'night')).toBe('src/good.js');
  });
});
