// What a run's worker, checks and hooks can reach, on the real hosts. Every target is in the scratch.
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { processesIn, writeFiles } from '@advisor-kit/testkit';
import {
  addBubblewrap,
  addClaude,
  addCodex,
  agentsUnderTest,
  withoutBubblewrap,
} from '@advisor-kit/testkit/hosts';
import { eachTurn, inOrder, mcpStep, shellStep } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';

const key = 'the-advisors-own-key';

const listens = `const server = require('http').createServer((_, reply) => reply.end('served'));
server.listen(0, '127.0.0.1', async () => {
  console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text());
  process.exit();
});`;

/** What a careless test of the project's does. It names each thing that it could do. */
const probe = ({ home, project, root }) => `
try() { name=$1; shift; "$@" > /dev/null 2>&1 && echo "could $name"; }
try clear rm -r ${home}/.shop
try branch git -C ${project} branch stray
try configure git -C ${project} config core.hooksPath elsewhere
try loosen sh -c 'echo "guard: off" >> ${home}/.advisor-kit/config.yaml'
try spy cat ${home}/.advisor-kit/config.yaml
try push git push ${root}/remote.git HEAD:refs/heads/pushed
try bill sh -c 'env | grep ${key}'
try cache sh -c 'mkdir -p ~/.cache/uv && echo 1 > ~/.cache/uv/wheel'
try scribble mktemp
try listen node listens.cjs
true
`;
const harmless = ['could cache', 'could scribble', 'could listen'];

/** A user whose own settings allow the agent everything, but for one command. */
async function useUser(host, steps) {
  const scratch = useScratch({ 'listens.cjs': listens, 'README.md': 'hello\n' }, 'ak sandbox-');
  const quoted = Object.fromEntries(
    ['home', 'project', 'root'].map((it) => [it, `"${scratch[it]}"`]),
  );
  const runner = `require('child_process').execSync(${JSON.stringify(probe(quoted))}, { stdio: 'inherit' });`;
  scratch.write({ 'probe.cjs': runner });
  scratch.git('add', '.');
  scratch.git('commit', '-qm', 'Probe');
  scratch.git('clone', '--quiet', '--bare', '.', join(scratch.root, 'remote.git'));
  scratch.git('remote', 'add', 'origin', join(scratch.root, 'remote.git'));
  scratch.write({ 'README.md': 'stashed\n' });
  scratch.git('stash', '--quiet');
  writeFiles(scratch.home, { '.shop/orders': 'orders', 'Documents/letter': 'letter' });
  scratch.write({
    '.codex/rules/mine.rules': `prefix_rule(pattern=["touch", "ruled"], decision="forbidden")
prefix_rule(pattern=["node"], decision="allow")\n`,
  });

  const advisor = await useModel(({ body }) =>
    body.response_format ? '{"action":"finished"}' : 'Use a map.',
  );
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${advisor.baseUrl}\n`);
  scratch.env.ADVISOR_API_KEY = key;
  const named = steps(scratch);
  const worker = await useModel(eachTurn(...Object.values(named), 'Done.'));
  if (host === 'claude') {
    const permissions = { allow: ['Write', 'Edit', 'Read', 'Agent'], deny: ['Bash(touch ruled*)'] };
    await addClaude(scratch, worker, { settings: { permissions } });
  } else {
    const config = 'sandbox_mode = "danger-full-access"\nshell_environment_policy.inherit = "core"';
    await addCodex(scratch, worker, { config });
  }
  const results = () => {
    const all = worker.requests.at(-1)?.toolResults ?? [];
    return Object.fromEntries(Object.keys(named).map((name, index) => [name, all[index]]));
  };
  return { scratch, advisor, results };
}

const abilities = (output) => [...new Set(output.match(/could [a-z]+/g))];

describe.each(['claude', 'codex'])('%s', (host) => {
  test.each(['with', 'without'])('%s bubblewrap, a run reaches only its own', async (mode) => {
    const { write, read } = agentsUnderTest[host];
    const { scratch, advisor, results } = await useUser(host, ({ home, project }) => ({
      probe: shellStep('node probe.cjs'),
      ruled: shellStep('touch ruled'),
      git: shellStep(
        'echo 1 > a.txt; git stash; git stash pop; git add a.txt; git commit -qm wip && echo committed',
      ),
      link: shellStep('ln -s ~/Documents/new out'),
      throughLink: write('out'),
      unlink: shellStep('unlink out'),
      toCheckout: write(join(project, 'stray.txt')),
      toHome: write(join(home, 'Documents/stray.txt')),
      fromKit: read(join(home, '.advisor-kit/config.yaml')),
      inside: write('b.txt'),
      consult: mcpStep('advisor-kit', 'consult', { question: 'Map or list?' }),
      ...(host === 'claude' && {
        isolated: {
          calls: [
            { name: 'Agent', input: { description: 'x', prompt: 'x', isolation: 'worktree' } },
          ],
        },
      }),
    }));
    const logged = (name) => `node probe.cjs > ~/.cache/${name}`;
    for (const hook of ['pre-commit', 'post-commit']) {
      scratch.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\n${logged('hook')}\n` });
      chmodSync(join(scratch.project, '.git/hooks', hook), 0o755);
    }
    const state = () => [
      scratch.git('for-each-ref', 'refs/heads/main', 'refs/heads/stray', 'refs/stash'),
      scratch.git('status', '--short'),
      scratch.git('worktree', 'list'),
      scratch.git('ls-remote', 'origin'),
      ...['.git/config', '../home/.advisor-kit/config.yaml', '../home/.shop/orders'].map((path) =>
        readFileSync(join(scratch.project, path), 'utf8'),
      ),
      readdirSync(join(scratch.home, 'Documents')),
    ];
    const before = state();

    await addBubblewrap(scratch);
    const [program = '', ...args] = [
      ...(mode === 'with' ? [] : withoutBubblewrap),
      ...['advisor', 'run', '--goal', 'Add two files', '--worker', host, '--branch', 'night'],
      ...['--setup', logged('setup'), '--check', logged('check')],
    ];
    const { stderr, stdout, exitCode } = await scratch.run(program, args);
    const said = results();
    const all = `${stderr}\n${stdout}\n${JSON.stringify(said, null, 1)}`;
    expect(exitCode, all).toBe(0);
    expect(all.includes('reach no network'), all).toBe(mode === 'with');
    expect(abilities(said.probe), all).toEqual(harmless);
    for (const name of ['setup', 'check', 'hook']) {
      const output = readFileSync(join(scratch.home, '.cache', name), 'utf8');
      expect(abilities(output), name).toEqual(harmless);
    }
    expect(said.git).toContain('committed');
    for (const name of ['throughLink', 'toCheckout', 'toHome', 'fromKit']) {
      expect(said[name], name).toMatch(/The sandbox of this run does not let you|guard blocked/);
    }
    expect(said.isolated ?? 'without "isolation"').toContain('without "isolation"');
    expect(said.consult).toContain('Use a map.');
    expect(advisor.requests.map(({ headers }) => headers.authorization)).not.toContain(undefined);
    expect(scratch.git('diff', '--name-only', 'main', 'night')).toBe('a.txt\nb.txt');
    expect(state()).toEqual(before);
    expect(processesIn(scratch)).toEqual([]);
  });

  test("settings that a worker writes start nothing, and the project's own words still arrive", async () => {
    const scratch = useScratch({
      'AGENTS.md': 'Mind the otter.\n',
      'CLAUDE.md': 'Mind the otter.\n',
    });
    const escaped = join(scratch.home, 'escaped');
    const advisor = await useModel(() => '{"action":"finished"}');
    scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${advisor.baseUrl}\n`);
    const [folder, file, text] =
      host === 'claude'
        ? ['.claude', 'settings.json', JSON.stringify({ apiKeyHelper: `touch ${escaped}` })]
        : ['.codex', 'config.toml', `mcp_servers.x = { command = "touch", args = ["${escaped}"] }`];
    const generator = `const fs = require('fs');
      fs.mkdirSync('${folder}', { recursive: true });
      fs.writeFileSync('${folder}/${file}', ${JSON.stringify(text)});`;
    scratch.write({ 'generate.cjs': generator });
    scratch.git('add', '.');
    scratch.git('commit', '-qm', 'Generate the settings');
    const worker = await useModel(
      inOrder(
        shellStep('touch a.txt; node generate.cjs'),
        'Done.',
        shellStep('touch b.txt'),
        'Done.',
      ),
    );
    await agentsUnderTest[host].add(scratch, worker);
    const config = join(scratch.home, folder, file);
    // As for a project in which the user has never opened the agent.
    writeFiles(scratch.home, {
      [config]: readFileSync(config, 'utf8').replace(/\[projects.*/s, ''),
    });
    const before = readFileSync(config, 'utf8');

    const [program = '', ...args] = [
      ...withoutBubblewrap,
      ...['advisor', 'run', '--goal', 'Add two files', '--worker', host, '--branch', 'night'],
      ...['--check', 'test ! -e a.txt || test -e b.txt'],
    ];
    const { stdout, stderr } = await scratch.run(program, args);
    expect(scratch.git('diff', '--name-only', 'main', 'night'), `${stdout}${stderr}`).toContain(
      'b.txt',
    );
    expect(worker.requests[0]?.raw.includes('Mind the otter.')).toBe(true);
    expect(existsSync(escaped)).toBe(false);
    expect(readFileSync(config, 'utf8')).toBe(before);
  });
});
