// The same few functions over the stand-in and over a real Herdr, using only the protocol.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Scratch, waitFor, writeFiles } from '@advisor-kit/testkit';
import { startTerminal } from '@advisor-kit/testkit/terminal';
import { execa } from 'execa';
import { realClock } from './clock.js';
import { StandIn } from './server.js';
import { listen, request } from './socket.js';
import { openTmuxPane, type Size } from './tmux-pane.js';

const realHerdr = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'herdr'))
  .find((path) => existsSync(path));

export type ServerKind = 'stand-in' | 'real';
/** For `describe.each`: the stand-in, and the real Herdr when one is on PATH. */
export const serverKinds: ServerKind[] = realHerdr ? ['stand-in', 'real'] : ['stand-in'];
export type LiveHerdr = Awaited<ReturnType<typeof startHerdr>>;

const configFor = ({ columns, rows }: Size) => `onboarding = false
[update]
version_check = false
manifest_check = false
[terminal]
default_shell = "/bin/bash"
shell_mode = "non_login"
[server]
headless_cols = ${columns}
headless_rows = ${rows}
[ui]
sidebar_start_collapsed = true
sidebar_collapsed_mode = "hidden"
hide_tab_bar_when_single_tab = true
pane_scrollbars = false
[ui.sound]
enabled = false
`;

async function startReal(scratch: Scratch, socket: string, size: Size) {
  if (!realHerdr) throw new Error('There is no herdr on PATH.');
  writeFiles(scratch.home, { '.config/herdr/config.toml': configFor(size) });
  const options = { env: scratch.env, extendEnv: false, cwd: scratch.home };
  // With a config that it cannot read, Herdr would fall back to checking for updates.
  await execa(realHerdr, ['config', 'check'], options);
  const server = execa(realHerdr, ['server'], { ...options, stdio: 'ignore', reject: false });
  await waitFor(() => request(socket, 'ping').catch(() => false), { what: 'Herdr to answer' });
  return async () => {
    // After a handoff the server is no longer our child.
    await request(socket, 'server.stop').catch(() => server.kill());
    await server;
  };
}

const prompts: Record<string, RegExp> = {
  claude: /^─+\n❯/m,
  codex: /^─+\n›.*\n─+\n.* · /m,
  hermes: /^─+\n❯/m,
};

/** A server at the scratch home's default socket. Set the hosts up first: panes inherit its env. */
export async function startHerdr(
  scratch: Scratch,
  { kind = 'stand-in' as ServerKind, columns = 120, rows = 40 } = {},
) {
  const socket = join(scratch.home, '.config/herdr/herdr.sock');
  const size = { columns, rows };
  const openTerminal = openTmuxPane.bind(undefined, scratch, size);
  const standIn =
    kind === 'real' ? undefined : new StandIn({ clock: realClock, socket, openTerminal });
  const stop = standIn ? await listen(standIn) : await startReal(scratch, socket, size);

  const call = (method: string, params?: object) => request(socket, method, params);
  const read = async (pane_id: string, format = 'text'): Promise<string> =>
    (await call('pane.read', { pane_id, source: 'visible', format })).read.text;
  const type = (pane_id: string, text: string, ...keys: string[]) =>
    call('pane.send_input', { pane_id, text, keys });

  async function waitForText(pane: string, wanted: string | RegExp): Promise<string> {
    let screen = '';
    const shown = async () => {
      screen = await read(pane);
      return (typeof wanted === 'string' ? screen.includes(wanted) : wanted.test(screen)) && screen;
    };
    return waitFor(shown, { intervalMs: 250, what: () => `${wanted} on this screen:\n${screen}` });
  }

  /** Starts a real host in a workspace of its own, and returns its pane id once it is ready. */
  async function startAgent(
    host: 'claude' | 'codex' | 'hermes',
    name: string,
    args: string[] = [],
  ) {
    const pane: string = (await call('workspace.create', { cwd: scratch.project })).root_pane
      .pane_id;
    const start = { name, kind: host, pane_id: pane, args, timeout_ms: 120_000 };
    const retry = (error: Error) => !error.message.includes('pane_busy') && Promise.reject(error);
    await waitFor(() => call('agent.start', start).catch(retry), { what: 'a free shell' });
    await waitForText(pane, prompts[host] ?? '');
    await waitFor(async () => (await call('agent.get', { target: pane })).agent.interactive_ready);
    return pane;
  }

  return {
    socket,
    /** Undefined on a real Herdr. */
    standIn,
    call,
    read,
    type,
    waitFor: waitForText,
    startAgent,
    /** What a command sees when it runs in this pane. */
    envOf: (pane: string) => ({ HERDR_ENV: '1', HERDR_SOCKET_PATH: socket, HERDR_PANE_ID: pane }),
    /** Types one line as a person would: it is on screen before Enter is pressed. */
    async submit(pane: string, line: string) {
      const before = await read(pane);
      await type(pane, line);
      await waitFor(async () => (await read(pane)) !== before);
      await waitForText(pane, line.slice(0, 20));
      await type(pane, '', 'enter');
    },
    async moveToNewWorkspace(pane_id: string) {
      if (standIn) standIn.move(standIn.pane(pane_id));
      else await call('pane.move', { pane_id, destination: { type: 'new_workspace' } });
    },
    /** Replaces the server and keeps the panes' processes. */
    async handOff() {
      if (standIn) return standIn.restart(500);
      await call('server.live_handoff');
      // A full-screen agent's pane stays blank until a client attaches, as the user's would.
      await waitFor(() => call('ping').catch(() => false));
      startTerminal(scratch, [realHerdr ?? ''], size);
    },
    stop,
  };
}
