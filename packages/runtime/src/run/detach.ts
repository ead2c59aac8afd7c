// `advisor run --detach` starts the same command again in a session of its own. It shows what that
// prints until the run has started, so that a refusal still reaches the user.
import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { AdvisorError, type ExitCode, failed } from '@advisor-kit/core';
import type { Kit } from '../system/kit.js';

const mark = 'ADVISOR_KIT_DETACHED';

export const isDetached = ({ env }: Kit): boolean =>
  env[mark] === '1' && process.connected === true;

/** In the detached process: lets the one that started it return. */
export const reportStart = (id: string): void => void process.send?.(id, () => {});

/** Returns the run's id once it has started. */
export async function startDetached(kit: Kit, args = process.argv.slice(2)): Promise<string> {
  const [program = '', ...command] = kit.command;
  const child = spawn(program, [...command, '--json', ...args], {
    cwd: kit.cwd,
    env: { ...kit.env, [mark]: '1' },
    detached: true,
    // A task list may come through a pipe.
    stdio: [process.stdin.isTTY ? 'ignore' : 'inherit', 'pipe', 'pipe', 'ipc'],
  });
  const interrupt = () => child.kill('SIGINT');
  kit.signal.addEventListener('abort', interrupt);
  child.stderr?.pipe(kit.json ? process.stderr : process.stdout, { end: false });
  const printed = child.stdout && text(child.stdout).catch(() => '');
  const first = await new Promise<{ id: string } | { exitCode: number | null }>(
    (resolve, reject) => {
      child.on('message', (id) => resolve({ id: String(id) }));
      child.on('close', (exitCode) => resolve({ exitCode })).on('error', reject);
    },
  );
  kit.signal.removeEventListener('abort', interrupt);

  if ('id' in first) {
    // The opening lines were written before the message, and are read in this turn of the loop.
    await new Promise(setImmediate);
    if (child.connected) child.disconnect();
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
    child.unref();
    return first.id;
  }
  const { id, error } = JSON.parse((await printed) || '{}');
  if (id) return id;
  if (error) throw new AdvisorError(error, first.exitCode as ExitCode);
  throw failed('not_started', 'The run ended before it had started.', 'Start it without --detach.');
}
