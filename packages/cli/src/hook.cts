// The hook entry: `hook.cjs HOST CONDITIONS ID`. Hosts run it at every turn end, and Codex at every tool
// call, so it loads built-ins only until one of the row's conditions is met.
import type { ConditionTable, HookPayload } from '@advisor-kit/runtime/agents/hook-conditions';

const conditions: typeof import('@advisor-kit/runtime/agents/hook-conditions') = require('@advisor-kit/runtime/agents/hook-conditions');

type Row = ConditionTable[string];

const [host = '', table = '{}', id = ''] = process.argv.slice(2);
const home = process.env.ADVISOR_HOME ?? '';

const maxInputMegabytes = 64;
const inputDeadlineMs = 5000;

/** What one read gives. A pipe that does not block may have nothing yet. */
function readOnce(): Buffer {
  const buffer = Buffer.allocUnsafe(65_536);
  try {
    return buffer.subarray(0, require('node:fs').readSync(0, buffer));
  } catch {
    return Buffer.alloc(0);
  }
}

function isWhole(text: string): boolean {
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

/** A host closes the pipe at once. Should it not, the deadline ends the input. */
async function readInput(): Promise<string> {
  // Streams would add a fifth to the cost of the hooks that run at every tool call.
  const start = /^(?:guard|watch-call)/.test(id) ? readOnce() : Buffer.alloc(0);
  if (isWhole(start.toString())) return start.toString();
  // After a stall, timers run before input that is already waiting.
  const endInput = () => setImmediate(() => process.stdin.push(null));
  const deadline = setTimeout(endInput, inputDeadlineMs);
  const rest: Buffer[] = await process.stdin.toArray().finally(() => clearTimeout(deadline));
  return Buffer.concat([start, ...rest]).toString();
}

function parsePayload(text: string): HookPayload {
  if (text.length > maxInputMegabytes * 1e6) {
    throw new Error(`its input is larger than ${maxInputMegabytes} MB`);
  }
  try {
    if (text.trimStart().startsWith('{')) return JSON.parse(text);
  } catch {
    // The parser's message would quote the input, which may hold a secret.
  }
  throw new Error('its input is not a JSON object');
}

function report(row: Row | undefined, text: string, cause: string): void {
  const message = `The advisor-kit hook ${id} failed: ${cause}. Run \`advisor doctor\`.`;
  const isGuarded = (row?.failClosed ? row.gates : []).some(
    (it) => 'field' in it && new RegExp(conditions.rawPattern(it)).test(text),
  );
  if (isGuarded) process.stderr.write(`${message}\n`);
  else process.stdout.write(`${JSON.stringify({ systemMessage: message })}\n`);
  process.exitCode = isGuarded ? 2 : 0;
}

/** The guard and the watch each have a small bundle, which loads the kit only where it must. */
async function answer(payload: HookPayload): Promise<void> {
  const cached: typeof import('./require-cached.js') = require('./require-cached.js');
  const load = cached.createLoader(__dirname, id);
  const askKit = async () =>
    load<typeof import('./main.js')>(`${__dirname}/main.cjs`).hook(host, id, payload, load);
  if (id.startsWith('watch-call')) {
    const { watch } = load<typeof import('./quick-watch.js')>(`${__dirname}/quick-watch.cjs`);
    return watch(host, payload, home, askKit);
  }
  if (!id.startsWith('guard')) return askKit();
  const { guard } = load<typeof import('./quick-guard.js')>(`${__dirname}/quick-guard.cjs`);
  return guard(host, payload, home, askKit);
}

async function main(): Promise<void> {
  const row = (JSON.parse(table) as ConditionTable)[id];
  let text = '';
  try {
    text = await readInput();
    if (!row) throw new Error('it is not part of this install');
    if (!text.trim()) return;
    const payload = parsePayload(text);
    if (row.gates.some((it) => conditions.isOpen(it, payload, home))) await answer(payload);
  } catch (error) {
    report(row, text, (error as Error).message);
  }
}

// An advisor that somehow runs the user's hooks must not start another advisor.
if (process.env.ADVISOR_KIT_ADVISOR !== '1') void main();
