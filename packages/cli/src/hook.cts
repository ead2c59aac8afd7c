// The hook entry: `hook.cjs HOST CONDITIONS ID`. Hosts run it at every turn end, and Codex at every tool
// call, so it loads built-ins only until one of the row's conditions is met.
import type { ConditionTable } from '@advisor-kit/runtime/agents/hook-conditions';

const conditions: typeof import('@advisor-kit/runtime/agents/hook-conditions') = require('@advisor-kit/runtime/agents/hook-conditions');
const input: typeof import('./hooks/read-input.js') = require('./hooks/read-input.js');

type Row = ConditionTable[string];

const [host = '', table = '{}', id = ''] = process.argv.slice(2);
const home = process.env.ADVISOR_HOME ?? '';

function report(row: Row | undefined, text: string, cause: string): void {
  const message = `The advisor-kit hook ${id} failed: ${cause}. Run \`advisor doctor\`.`;
  const isGuarded = (row?.failClosed ? row.gates : []).some(
    (it) => 'field' in it && new RegExp(conditions.rawPattern(it)).test(text),
  );
  if (isGuarded) process.stderr.write(`${message}\n`);
  else process.stdout.write(`${JSON.stringify({ systemMessage: message })}\n`);
  process.exitCode = isGuarded ? 2 : 0;
}

async function main(): Promise<void> {
  const isWatch = id.startsWith('watch-call');
  const { text, payload } = await (id === 'guard' || isWatch
    ? input.readAtOnce()
    : input.readInput());
  const row = (JSON.parse(table) as ConditionTable)[id];
  try {
    if (!row) throw new Error('it is not part of this install');
    if (!payload) {
      const cause = `its input is not a JSON object of at most ${input.maxInputMegabytes} MB`;
      if (text.trim()) report(row, text, cause);
    } else if (row.gates.some((it) => conditions.isOpen(it, payload, home))) {
      const loadKit = async () => {
        const url = require('node:url').pathToFileURL(`${__dirname}/run-hook.js`);
        const { runHook }: typeof import('./run-hook.js') = await import(url.href);
        await runHook(host, id, payload);
      };
      if (isWatch) {
        const quick: typeof import('./quick-watch.js') = require(`${__dirname}/quick-watch.cjs`);
        return await quick.watch(host, payload, home, loadKit);
      }
      if (id !== 'guard') return await loadKit();
      const cached: typeof import('./hooks/require-cached.js') = require('./hooks/require-cached.js');
      const { guard } = cached.requireCached<typeof import('./quick-guard.js')>(
        `${__dirname}/quick-guard.cjs`,
        `${home}/compiled`,
      );
      await guard(host, payload, home, loadKit);
    }
  } catch (error) {
    report(row, text, (error as Error).message);
  }
}

// An advisor that somehow runs the user's hooks must not start another advisor.
if (process.env.ADVISOR_KIT_ADVISOR !== '1') void main();
