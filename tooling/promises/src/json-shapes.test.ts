import { join } from 'node:path';
import { listen, realClock, simulate } from '@advisor-kit/herdr-stand-in';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { onTestFinished, test } from 'vitest';
import { expectPromisesKept } from './promised.js';

function fieldsOf(value, path) {
  if (value === null) return [path];
  if (Array.isArray(value)) {
    return [`${path}: array`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  }
  // A journal entry's `data` differs from event to event.
  const inner = typeof value === 'object' && !path.endsWith('.data') ? Object.entries(value) : [];
  return [
    `${path}: ${typeof value}`,
    ...inner.flatMap(([key, item]) => fieldsOf(item, `${path}.${key}`)),
  ];
}

/** Runs commands in a scratch home, and collects each one's exit code and JSON fields. */
async function setUp() {
  const scratch = useScratch();
  const notes = ['nit', 'concern'].map((severity) => ({
    severity,
    text: `A ${severity} on a.ts.`,
  }));
  const model = await useModel(() => JSON.stringify({ notes }));
  scratch.configure(`model: small\nbaseUrl: ${model.baseUrl}`);
  const offered = [];
  async function run(command, args = [], options = {}) {
    const { json, exitCode } = await scratch.advisorJson([...command.split(' '), ...args], options);
    offered.push(...fieldsOf(json, `${command} (exit ${exitCode}) $`));
    return json;
  }
  return { scratch, offered, run };
}

test('consult, review and the small commands', async () => {
  const { scratch, offered, run } = await setUp();
  scratch.write({ 'a.ts': 'let a;\n', 'b.bin': '\0' });
  await run('pairing', ['--via=codex', '--worker-model=opus']);
  await run('consult', ['Why?', '--task=t', '--diff']);
  await run('consult');
  await run('consult', ['Why?', '--via=claude']);
  await run('review on');
  const { notes } = await run('review run', ['--diff', '--session=s']);
  await run('review notes');
  await run('review reject', [notes.at(-1).id]);
  await run('review off');
  await run('config set', ['budget.day.calls', '0']);
  await run('consult', ['Why now?']);
  await run('config unset', ['budget.day.calls']);
  await run('config get');
  await run('config get', ['web']);
  await run('quota clear');
  await run('log');
  await run('skills build', ['--out=skills']);
  expectPromisesKept('json-advice', offered);
});

test('lead and plan', async () => {
  const { scratch, offered, run } = await setUp();
  const plan = 'tasks: [{id: a, title: A, files: [a.ts]}, {id: b, title: B, needs: [a]}]';
  scratch.write({ 'tasks.md': '- [ ] One\n- [ ] Two\n', 'plan.yaml': plan });
  await run('install', ['claude-code', '--yes']);
  await run('lead start', ['--goal=Ship', '--session=s', '--tasks=tasks.md', '--check=true']);
  await run('lead pause');
  await run('lead resume');
  await run('status');
  await run('lead stop');
  await run('stop');
  await run('report');
  await run('plan start', ['plan.yaml', '--plan=p']);
  await run('plan report', ['a', 'BLOCKED: no key', '--plan=p']);
  await run('plan report', ['a', 'BLOCKED: still none', '--plan=p']);
  await run('plan status', ['--plan=p']);
  expectPromisesKept('json-runs', offered);
});

test('hosts', async () => {
  const { scratch, offered, run } = await setUp();
  await run('install', ['codex', '--dry-run']);
  await run('install', ['codex', '--yes']);
  await run('codex setup', ['--status']);
  await run('doctor');
  await run('uninstall', ['codex', '--yes']);

  const socket = join(scratch.home, '.config/herdr/herdr.sock');
  const { server, addAgent } = simulate({ clock: realClock, socket, cwd: scratch.project });
  onTestFinished(await listen(server));
  const { env } = addAgent('claude').terminal;
  addAgent('codex');
  const envelope = '[herdr peer session=default from=w1:p1 to=w2:p1 task=t kind=task]';
  await run('herdr inspect', ['--pane=w2:p1'], { env });
  await run('herdr send', ['Hello', '--to=w2:p1', '--task=t', '--kind=task'], { env });
  await run('herdr verify', [envelope]);
  expectPromisesKept('json-hosts', offered);
});
