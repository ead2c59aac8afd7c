import { errorCodeOf, oneLine, plainText } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import { explain } from '@advisor-kit/runtime/system/explain';
import { createCliKit } from './adapters.js';
import type { Loader } from './require-cached.js';

/** The first signal lets the operation end its children and save; the same signal again kills the process. */
export function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  const abort = () => controller.abort();
  process.once('SIGINT', abort).once('SIGTERM', abort);
  // A closing terminal and its shell each send this signal, so a second one must not kill.
  process.on('SIGHUP', abort);
  return controller.signal;
}

const frames = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const frameMs = 120;
const eraseLine = '\r\x1b[K';

/** One line of progress that leaves no trace. It reads no keys, so Ctrl-C stays a signal. */
function createStatusLine(terminal: NodeJS.WriteStream) {
  const animated = terminal.isTTY && process.env.TERM !== 'dumb';
  const started = Date.now();
  let timer: NodeJS.Timeout | undefined;
  let current = '';

  function draw(): void {
    const elapsed = Date.now() - started;
    const frame = frames[Math.floor(elapsed / frameMs) % frames.length];
    const line = `${frame} ${Math.floor(elapsed / 1000)} s  ${current}`;
    terminal.write(eraseLine + oneLine(line, (terminal.columns || 80) - 1));
  }

  function clear(): void {
    if (timer) terminal.write(eraseLine);
    clearInterval(timer);
    timer = undefined;
  }

  return {
    clear,
    /** An empty text ends the animation, before a prompt or a live view takes the terminal. */
    progress(text: string): void {
      current = text;
      if (!text) clear();
      if (!text || !animated) return;
      timer ??= setInterval(draw, frameMs).unref();
      draw();
    },
    warn(text: string): void {
      terminal.write(`${timer ? eraseLine : ''}${plainText(text)}\n`);
    },
  };
}

export interface CommandResult {
  json: object;
  text: string;
  exitCode: number;
}

function print(stream: NodeJS.WriteStream, text: string): void {
  // `advisor log | head` closes the pipe early, which is no fault.
  stream.on('error', (error) => {
    if (errorCodeOf(error) !== 'EPIPE') throw error;
  });
  if (text) stream.write(`${text}\n`);
}

/** Runs one command, prints its result or its error, and sets the exit code. */
export async function runCommandLine(
  args: string[],
  load: Loader,
  execute: (kit: Kit) => Promise<CommandResult>,
): Promise<void> {
  const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const json = flags.includes('--json');
  const { progress, warn, clear } = createStatusLine(process.stderr);
  const kit = createCliKit({ signal: abortOnSignals(), progress, warn, json }, load);

  try {
    const result = await execute(kit).finally(clear);
    print(process.stdout, json ? JSON.stringify(result.json) : plainText(result.text));
    process.exitCode = result.exitCode;
  } catch (error) {
    const { code, message, remedy, exitCode } = explain(error, kit);
    if (json) print(process.stdout, JSON.stringify({ error: { code, message, remedy } }));
    else print(process.stderr, plainText(`advisor: ${message}\n${remedy}`));
    process.exitCode = exitCode;
  }
}
