import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Json } from '../models/script.js';
import { repositoryRoot, type Scratch } from '../scratch.js';
import { findPython } from './python.js';

export const hermesPlugin = join(repositoryRoot, 'packages/adapter-hermes/plugin');

type Answer = string | { raises: string; text: string };
type Line = Answer | ((call: { prompt: string }) => Answer | Promise<Answer>);

const program = fileURLToPath(new URL('fixtures/stub_hermes.py', import.meta.url));

/** The events of one turn, as Hermes 0.19 passes them to its hooks. */
function turnEvents(turn: string, { history = [], ...more }: Json) {
  const shared = { session_id: 'one', turn_id: turn, model: 'worker', platform: 'cli', ...more };
  const user_message = more.user_message ?? `Do ${turn}`;
  const before = [...history, { role: 'user', content: user_message }];
  const call = { id: 'c', function: { name: 'terminal', arguments: '{"command":"make"}' } };
  const after = [
    ...before,
    { role: 'assistant', content: '', tool_calls: [call] },
    { role: 'tool', tool_call_id: 'c', content: 'built' },
    { role: 'user', content: '[System: Continue now.]' },
    { role: 'assistant', content: 'Done.' },
  ];
  return {
    shared,
    start: { ...shared, user_message, conversation_history: before },
    finish: { ...shared, user_message, conversation_history: after, assistant_response: 'Done.' },
  };
}

/**
 * The plugin inside a small stand-in for Hermes, which starts in a moment and can misbehave.
 * Its model answers with the lines of `script`, then finds nothing.
 */
export async function startStubHermes(scratch: Scratch, env: Record<string, string> = {}) {
  const options = { cwd: scratch.project, env: { ...scratch.env, ...env } };
  const child = spawn(await findPython(), [program, hermesPlugin], options);
  const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
  const waiting: ((message: Json) => void)[] = [];
  const seen = { script: [] as Line[], calls: [] as Json[], injections: [] as Json[] };
  let screen = '';
  let turns = 0;

  child.stdin.on('error', () => {});
  child.stderr.on('data', (text) => {
    screen += text;
  });
  createInterface({ input: child.stdout }).on('line', async (text) => {
    const message = JSON.parse(text);
    if ('injected' in message) return seen.injections.push(message);
    if ('id' in message) return waiting[message.id]?.(message);
    seen.calls.push(message);
    const line = seen.script.shift() ?? '{"notes": []}';
    const answer = typeof line === 'function' ? await line(message) : line;
    return send({
      call: message.call,
      ...(typeof answer === 'string' ? { text: answer } : answer),
    });
  });

  /** The value of a Python expression, in which `ctx` is the plugin's context. */
  const evaluate = (code: string, values = {}, thread = 'agent') =>
    new Promise<Json>((resolve, reject) => {
      const settle = ({ result, error }: Json) =>
        error ? reject(new Error(error)) : resolve(result);
      send({ id: waiting.push(settle) - 1, code, values, thread });
    });
  const hook = (name: string, event: object, thread?: string) =>
    evaluate('hook(name, event)', { name, event }, thread);

  async function startTurn(more: Json = {}, thread?: string) {
    const { shared, start, finish } = turnEvents(`turn ${++turns}`, more);
    const started = await hook('pre_llm_call', start, thread);
    const end = (interrupted: boolean) =>
      hook('on_session_end', { ...shared, interrupted }, thread);
    return {
      context: started.value?.context as string | undefined,
      interrupt: () => end(true),
      async finish() {
        const shown = await hook(
          'transform_llm_output',
          { ...shared, response_text: 'Done.' },
          thread,
        );
        const hooks = [
          started,
          shown,
          await hook('post_llm_call', finish, thread),
          await end(false),
        ];
        return { reply: shown.value ?? 'Done.', hookMs: hooks.map(({ ms }) => ms as number) };
      },
    };
  }

  return {
    ...seen,
    pid: child.pid,
    screen: () => screen,
    evaluate,
    hook,
    startTurn,
    async turn(more: Json = {}, thread?: string) {
      const { context, finish } = await startTurn(more, thread);
      return { context, ...(await finish()) };
    },
    command: (text: string) => evaluate("ctx.commands['advisor'](text)", { text }),
    async exit() {
      child.stdin.end();
      await once(child, 'close');
    },
  };
}
