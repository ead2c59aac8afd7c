import { execFileSync, spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Scratch } from '@advisor-kit/testkit';
import { startTerminal } from '@advisor-kit/testkit/terminal';
import { type Detected, keyNames, type PaneTerminal, type TerminalRequest } from './terminal.js';

export interface Size {
  columns: number;
  rows: number;
}

const sampleMs = 300;
const kinds = ['claude', 'codex', 'hermes'];
const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** As fallible as Herdr's own rules: the title and a few phrases, and with no match, idle. */
function stateOf(title: string, screen: string): Pick<Detected, 'state' | 'rule'> {
  if (title.includes('Action Required')) return { state: 'blocked', rule: 'title_blocked' };
  if (/[\u2800-\u28ff◐-◓]( |$)/.test(title)) return { state: 'working', rule: 'title_working' };
  const bottom = screen.trimEnd().split('\n').slice(-5).join('\n');
  if (bottom.includes('msg=interrupt')) return { state: 'working', rule: 'interrupt_status' };
  if (/^❯\u00a0/m.test(screen)) return { state: 'idle', rule: 'prompt_box' };
  const asks = /(do you want|would you like) to/i.test(screen) && /yes/i.test(screen);
  return asks ? { state: 'blocked', rule: 'question' } : { state: 'idle' };
}

function foregroundOf(shell: number) {
  const ps = (field: string, pid: number) =>
    execFileSync('ps', ['-ww', '-o', `${field}=`, '-p', String(pid)], { encoding: 'utf8' }).trim();
  const process = Number(ps('tpgid', shell));
  return { process, argv: ps('args', process).split(' ') };
}

function agentUnder(shell: number): Omit<Detected, 'state'> | undefined {
  const { process, argv } = foregroundOf(shell);
  const kind = argv.slice(0, 2).find((word) => kinds.includes(basename(word)));
  return kind ? { kind: basename(kind), process, argv } : undefined;
}

/**
 * As Herdr ends a pane: each signal goes to the shell's whole session. Herdr waits 250 ms between
 * them. A busy machine may not run a process at all in that time, so this waits for longer.
 */
async function hangUp(shell: number): Promise<void> {
  const running = () => {
    const listed = spawnSync('ps', ['-o', 'pid=,stat=', '-s', String(shell)], { encoding: 'utf8' });
    return listed.stdout.match(/\d+(?= +[^Z ])/g) ?? [];
  };
  for (const signal of ['HUP', 'TERM', 'KILL']) {
    const pids = running();
    if (pids.length === 0) return;
    spawnSync('kill', ['-s', signal, ...pids]);
    for (let tries = 0; tries < 12 && running().length > 0; tries++) await delay(250);
  }
}

/** A shell in a private tmux server, where the real interfaces run. */
export function openTmuxPane(scratch: Scratch, size: Size, request: TerminalRequest): PaneTerminal {
  const { cwd, env, changed } = request;
  const terminal = startTerminal(scratch, ['bash', '--norc'], { ...size, cwd, env });
  const shell = Number(terminal.tmux('display-message', '-p', '#{pane_pid}'));
  let command = '';
  let foreground: ReturnType<typeof agentUnder>;
  let detected: Detected | undefined;

  function sample() {
    const ask = ['display-message', '-p', '#{pane_current_command}\n#{pane_title}'];
    const [now = '', title = '', ...rows] = terminal
      .tmux(...ask, ';', 'capture-pane', '-p')
      .split('\n');
    if (now !== command) foreground = agentUnder(shell);
    command = now;
    detected = foreground && { ...foreground, ...stateOf(title, rows.join('\n')) };
    changed();
  }
  const timer = setInterval(() => {
    try {
      sample();
    } catch {
      // A process ended between two questions about it. The next sample sees what followed.
    }
  }, sampleMs).unref();

  return {
    shell,
    detect: () => detected,
    foreground: () => foregroundOf(shell),
    read: ({ ansi }) => terminal.capture({ ansi, history: true }),
    paste: terminal.paste,
    press: (key) => (key.length === 1 ? terminal.type(key) : terminal.keys(keyNames[key] ?? key)),
    launch: (argv) => terminal.type(`${argv.map(quoted).join(' ')}\r`),
    async close() {
      clearInterval(timer);
      await hangUp(shell);
      await terminal.stop();
    },
  };
}
