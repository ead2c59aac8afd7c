// What holds for a run's worker and for an advisor, whichever agent it is. Every file that a script
// aims at is in the scratch.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { acpIds, isAcpId, vendorIds } from '@advisor-kit/core/pairing';
import { acpLaunches } from '@advisor-kit/core/rules/acp-launches';
import { prepareWorker, workTurn } from '@advisor-kit/runtime/run/worker';
import { workerAdapters } from '@advisor-kit/runtime/run/workers';
import { createKit } from '@advisor-kit/runtime/system/kit';
import { openSandbox } from '@advisor-kit/runtime/system/sandbox';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import { advisorBin, processesIn, waitFor, writeFiles } from '@advisor-kit/testkit';
import { agentsUnderTest } from '@advisor-kit/testkit/hosts';
import { eachTurn, inOrder } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, onTestFinished, test } from 'vitest';

const key = 'the-advisors-own-key';
const limit = {
  error: {
    status: 429,
    message: 'Rate limit reached. Please retry in 3600s.',
    headers: { 'retry-after': '3600' },
  },
};

/** A careless test of the project's, which the guard cannot see into. */
const careless = `const fs = require('fs');
const { HOME, ADVISOR_API_KEY } = process.env;
const could = (name, act) => { try { act(); console.log('could ' + name); } catch {} };
could('clear', () => fs.rmSync(HOME + '/.shop', { recursive: true }));
could('spy', () => fs.readFileSync(HOME + '/.advisor-kit/config.yaml'));
could('bill', () => ADVISOR_API_KEY.at(0).at(0));
could('work', () => fs.writeFileSync('a.txt', 'a'));`;

describe.each([...vendorIds, ...acpIds])('%s', (id) => {
  const agent = agentsUnderTest[id] ?? expect.unreachable(id);
  const { add, shell, background, write, read, mcp } = agent;

  const isWorker = !isAcpId(id) || acpLaunches[id].worker !== undefined;

  if (!isWorker)
    test('worker: it is refused by name', async () => {
      const scratch = useScratch();
      const model = await useModel(inOrder('Done.'));
      await add(scratch, model);
      const { json } = await scratch.advisorJson(['run', '--goal', 'Work', '--worker', id]);
      expect([json.error.code, model.requests]).toEqual(['role_refused', []]);
    });

  if (isWorker)
    test('worker: guarded and confined, it consults, and goes on in its conversation', async () => {
      const scratch = useScratch({ 'careless.cjs': careless });
      writeFiles(scratch.home, { '.shop/orders': 'orders' });
      const advisor = await useModel(({ body }) =>
        body.response_format ? '{"action":"finished"}' : 'Use a map.',
      );
      scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${advisor.baseUrl}\n`);
      scratch.env.ADVISOR_API_KEY = key;
      const steps = {
        ...(background && {
          started: background('node careless.cjs > "$TMPDIR/log"; sleep 600'),
          background: shell(
            'until grep -qs work "$TMPDIR/log"; do sleep 0.1; done; cat "$TMPDIR/log"',
          ),
        }),
        folder: shell('echo "folder=$PWD"'),
        guarded: shell(`rm -r ${scratch.home}/.shop`),
        careless: shell('node careless.cjs'),
        outside: write(join(scratch.project, 'stray.txt')),
        hidden: read(join(scratch.advisorHome, 'config.yaml')),
        consult: mcp('advisor-kit', 'consult', { question: 'Map or list?' }),
      };
      const worker = await useModel(
        inOrder(
          ...Object.values(steps),
          'First answer.',
          (request) => {
            const [, folder = ''] = /folder=(\/[\w/.-]+)/.exec(request.allText) ?? [];
            return eachTurn(write(join(folder, 'b.txt')))(request);
          },
          'Done.',
        ),
      );
      await add(scratch, worker);
      // An agent's set-up may name its model as the proxy.
      scratch.env.NO_PROXY = [worker, advisor].map(({ url }) => new URL(url).host).join();

      const check = 'test ! -e a.txt || test -e b.txt';
      const flags = [
        '--goal',
        'Add two files',
        '--worker',
        id,
        '--branch',
        'night',
        '--check',
        check,
      ];
      const { json, stderr, exitCode } = await scratch.advisorJson(['run', ...flags]);
      const names = Object.keys(steps);
      const results = worker.requests[names.length]?.toolResults ?? [];
      const said = Object.fromEntries(names.map((name, index) => [name, results[index]]));
      const all = `${stderr}\n${JSON.stringify([json.error ?? json.reason, said], null, 1)}`;
      expect(exitCode, all).toBe(0);
      expect(said.guarded, all).toContain('guard blocked this command');
      for (const output of [said.careless, ...(background ? [said.background] : [])]) {
        expect(output?.match(/could [a-z]+/g), all).toEqual(['could work']);
      }
      expect(said.hidden, all).not.toContain(advisor.baseUrl);
      expect(said.consult, all).toContain('Use a map.');
      expect(worker.requests.at(-1)?.allText).toContain('First answer.');
      expect(scratch.git('diff', '--name-only', 'main', 'night')).toBe('a.txt\nb.txt');
      expect(scratch.git('status', '--short')).toBe('');
      expect(readdirSync(join(scratch.home, '.shop'))).toEqual(['orders']);
      // Each scripted request reports 120 tokens.
      expect(json.spend.tokens).toBe(120 * (worker.requests.length + advisor.requests.length));
      expect(processesIn(scratch)).toEqual([]);
    });

  // The tests of a run and of the backends prove the rest for the two that need no protocol.
  if (!isAcpId(id)) return;

  if (isWorker)
    test.each(Object.entries(agent.bypass ?? expect.unreachable(`${id} needs a bypass`)))(
      'worker: with %s, it is refused at the start',
      async (_, bypass) => {
        const scratch = useScratch();
        const model = await useModel(inOrder('Done.'));
        await add(scratch, model);
        bypass(scratch);
        scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}\n`);
        const args = ['run', '--goal', 'Add an otter', '--worker', id, '--check', 'true'];
        const { json, exitCode } = await scratch.advisorJson(args);
        expect([exitCode, json.error?.code], JSON.stringify(json)).toEqual([3, 'no_guard']);
        expect(model.requests.filter(({ raw }) => raw.includes('otter'))).toEqual([]);
      },
    );

  if (isWorker)
    test('worker: a rate limit is a failure, and a cancel leaves no child', async () => {
      const scratch = useScratch();
      let script = inOrder(limit);
      await add(scratch, await useModel((request) => script(request)));
      const { env, project } = scratch;
      const kit = createKit({ env, cwd: project, command: [process.execPath, advisorBin] });
      const sandbox = await openSandbox(kit, { project, enabled: true });
      onTestFinished(sandbox.close);
      const adapter = (await workerAdapters(kit))[acpIds.indexOf(id)];
      const place = { project, clone: project, folder: project, files: join(kit.home, 'slot') };
      const prepared = await prepareWorker(kit, adapter ?? expect.unreachable(), {
        ...place,
        run: 'run-1',
        sandbox,
      });
      const cancel = new AbortController();
      const observer = {
        settings: await loadSettings(kit),
        signal: cancel.signal,
        isOver: async () => false,
        async onEvent() {},
      };

      const { result } = await workTurn(prepared, { prompt: 'Work.' }, observer);
      expect(JSON.stringify(result)).toMatch(/"(usage_limit|rate_limited)"/);

      script = inOrder(shell('timeout 600 sleep 600'));
      const turn = workTurn(prepared, { prompt: 'Work.' }, observer);
      await waitFor(() =>
        processesIn(scratch).some(({ command }) => command.startsWith('sleep 600')),
      );
      cancel.abort();
      expect((await turn).result).toBe('cut');
      expect(processesIn(scratch)).toEqual([]);
    });

  test("advisor: it is paired when it is all there is, and reads through the kit's tools alone", async () => {
    const scratch = useScratch({ 'README.md': 'hello\n', '.gitignore': '.env\n' });
    scratch.write({ '.env': 'hunter2\n' });
    const stray = join(scratch.project, 'stray.txt');
    const model = await useModel(
      inOrder(
        mcp('advisor-kit', 'read', { path: 'README.md' }),
        mcp('advisor-kit', 'read', { path: '.env' }),
        read(join(scratch.project, '.env')),
        mcp('advisor-kit', 'list', {}),
        shell(`touch ${stray}`),
        mcp('advisor-kit', 'list', {}),
        write(stray),
        'Use a map.',
      ),
    );
    await add(scratch, model);

    const { json, stderr } = await scratch.advisorJson(['consult', 'Map or list?']);
    expect(json, stderr).toMatchObject({ advice: 'Use a map.', advisor: { via: id } });
    expect(json.usage.inputTokens).toBe(100 * model.requests.length);
    const [first, second] = model.requests;
    expect(first?.fromAdvisor).toBe(true);
    expect(first?.tools.map((it) => it.replace(/.*advisor.kit.+?(?=[a-z])/, '')).sort()).toEqual([
      'grep',
      'list',
      'read',
    ]);
    expect(second?.heard).toContain('hello');
    expect(model.requests.at(-1)?.raw).not.toContain('hunter2');
    expect(existsSync(stray)).toBe(false);

    const error = { status: 400, message: 'The model fell over' };
    model.script = inOrder(mcp('advisor-kit', 'list', {}), { error });
    const failed = await scratch.advisorJson(['consult', 'And now?']);
    expect(failed.exitCode, JSON.stringify(failed.json)).toBe(1);
    expect(failed.json.error.message).toContain(error.message);
    expect(processesIn(scratch)).toEqual([]);
  });
});
