import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execaSync } from 'execa';
import { endProcesses, processesWith } from '../processes.js';
import { type Scratch, writeFiles } from '../scratch.js';
import { type WaitOptions, waitFor } from '../wait-for.js';

export interface TerminalOptions {
  columns?: number;
  rows?: number;
  cwd?: string;
  env?: Record<string, string>;
}
export type Terminal = ReturnType<typeof startTerminal>;

const mark = 'TESTKIT_TERMINAL';
const tmuxConfig = `set -g remain-on-exit on
set -g status off
set -g escape-time 0
set -g focus-events on
`;

/** Runs a program in a tmux server of its own. Its last screen stays readable after it exits. */
export function startTerminal(scratch: Scratch, command: string[], options: TerminalOptions = {}) {
  const { columns = 120, rows = 40, cwd = scratch.project } = options;
  const id = randomUUID().slice(0, 8);
  const socket = join(scratch.root, `tmux-${id}`);
  const env = { ...scratch.env, SHELL: '/bin/bash', ...options.env, [mark]: id };
  const call = (args: string[], input = '') =>
    execaSync('tmux', ['-u', '-S', socket, ...args], { env, extendEnv: false, input }).stdout;
  const tmux = (...args: string[]) => call(args);

  writeFiles(scratch.root, { 'tmux.conf': tmuxConfig });
  const size = ['-x', String(columns), '-y', String(rows)];
  // `env` keeps tmux from handing a one-word command to a shell.
  const session = ['new-session', '-d', ...size, '-c', cwd, 'env', ...command];
  tmux('-f', join(scratch.root, 'tmux.conf'), ...session);

  const capture = ({ ansi = false, history = false } = {}) =>
    tmux('capture-pane', '-p', ...(ansi ? ['-e'] : []), ...(history ? ['-S', '-'] : []));
  const keys = (...names: string[]) => void tmux('send-keys', ...names);
  const write = (text: string, ...flags: string[]) => {
    call(['load-buffer', '-'], text);
    tmux('paste-buffer', '-d', '-r', ...flags);
  };
  const waitForText = (wanted: string | RegExp, wait: WaitOptions = {}) =>
    waitFor(
      () => {
        const screen = capture();
        const shown = typeof wanted === 'string' ? screen.includes(wanted) : wanted.test(screen);
        return shown && screen;
      },
      { what: () => `${wanted} on this screen:\n${capture()}`, ...wait },
    );

  return {
    socket,
    tmux,
    capture,
    /** Presses keys by their tmux names: `Enter`, `Escape`, `C-c`. */
    keys,
    type: (text: string) => write(text),
    paste: (text: string) => write(text, '-p'),
    /** Pastes one short line, waits until it shows, and presses Enter. */
    async submit(text: string) {
      const shown = () => capture().replace(/\s/g, '').split(text.replace(/\s/g, '')).length;
      const before = capture();
      write(text, '-p');
      await waitFor(() => capture() !== before && shown() > 1, {
        what: () => `the typed text on this screen:\n${capture()}`,
      });
      keys('Enter');
    },
    waitFor: waitForText,
    exited: () => tmux('display-message', '-p', '#{pane_dead}') === '1',
    /** Ends the server and all that was started under it, daemons included. */
    stop: () => endProcesses(() => processesWith(mark, id)),
  };
}

const prompts = {
  claude: /^❯\u00a0/m,
  codex: /Ask Codex to do anything[\s\S]* · [~/]/,
  gemini: /Type your message/,
};

/** Starts a host that `addClaude`, `addCodex` or `addGemini` has set up, and waits for its input box. */
export async function startHost(
  scratch: Scratch,
  host: keyof typeof prompts,
  args: string[] = [],
  options: TerminalOptions = {},
): Promise<Terminal> {
  const terminal = startTerminal(scratch, [host, ...args], options);
  try {
    await terminal.waitFor(prompts[host]);
  } catch (error) {
    await terminal.stop();
    throw error;
  }
  if (host !== 'gemini') return terminal;
  // Gemini CLI takes an Enter that comes within moments of a paste for a part of it.
  async function submit(text: string) {
    terminal.paste(text);
    await waitFor(() => !prompts.gemini.test(terminal.capture()));
    await sleep(500);
    terminal.keys('Enter');
  }
  return { ...terminal, submit };
}
