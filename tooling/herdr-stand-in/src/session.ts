import type { Clock } from './clock.js';
import { type Layout, type Room, replaced, roomOf } from './layout.js';
import type { Detected, PaneTerminal, TerminalRequest } from './terminal.js';

// biome-ignore lint/suspicious/noExplicitAny: the schema check judges messages, not the compiler
export type Json = any;

export interface Pane<T extends PaneTerminal = PaneTerminal> {
  id: string;
  formerIds: string[];
  terminalId: string;
  workspace: string;
  cwd: string;
  terminal: T;
  agent?: Detected;
  name?: string;
  sequence: number;
  /** Idle after work that nobody has looked at, which Herdr calls `done`. */
  unseen: boolean;
  launch?: { at: number; ready: boolean };
  /** The latest `pane.report_metadata` and `pane.report_agent`. */
  metadata?: Json;
  reported?: Json;
}

/** Switches for what real servers have been seen to do. */
export interface Quirks {
  version: string;
  /** Up to 0.8.2 a new subscriber gets old lifecycle events. */
  replaysEvents: boolean;
  losesEvents: boolean;
  /** How long a new pane's shell is refused as busy. */
  shellBusyMs: number;
  /** How long a started agent stays `launch_pending`. */
  launchMs: number;
  deepReadMs: number;
  /** From 0.9 on, a Codex that no rule matches is `unknown` instead of idle. */
  idleCodexIsUnknown: boolean;
}

export class Refusal extends Error {
  readonly code: string;
  constructor(code: string, message = code) {
    super(message);
    this.code = code;
  }
}

export interface SessionOptions<T extends PaneTerminal> {
  clock: Clock;
  socket: string;
  openTerminal(request: TerminalRequest): T;
}

const eventBufferSize = 512;
const window: Room = { columns: 176, rows: 50 };

/** Herdr's model of panes and agents. */
export class Session<T extends PaneTerminal = PaneTerminal> {
  readonly options: SessionOptions<T>;
  readonly quirks: Quirks = {
    version: '0.8.2',
    replaysEvents: true,
    losesEvents: false,
    shellBusyMs: 0,
    launchMs: 3000,
    deepReadMs: 0,
    idleCodexIsUnknown: false,
  };
  readonly panes: Pane<T>[] = [];
  readonly lifecycle: Json[] = [];
  readonly notifications: Json[] = [];
  readonly subscribers = new Set<(event: Json) => void>();
  readonly openedAt = new Map<Pane, number>();
  focused: Pane | undefined;
  /** One tree for each tab that has been split. */
  #layouts: Layout<Pane>[] = [];
  #counts = { sequence: 0, terminal: 0, workspace: 0, panes: new Map<string, number>() };

  constructor(options: SessionOptions<T>) {
    this.options = options;
  }

  newWorkspace = (): string => `w${++this.#counts.workspace}`;
  #newTerminalId = (): string => `term_${++this.#counts.terminal}`;

  #newPaneId(workspace: string): string {
    const number = (this.#counts.panes.get(workspace) ?? 0) + 1;
    this.#counts.panes.set(workspace, number);
    return `${workspace}:p${number}`;
  }

  open(cwd: string, workspace = this.newWorkspace(), env: Record<string, string> = {}): Pane<T> {
    const id = this.#newPaneId(workspace);
    const marks = {
      HERDR_ENV: '1',
      HERDR_SOCKET_PATH: this.options.socket,
      HERDR_WORKSPACE_ID: workspace,
      HERDR_TAB_ID: `${workspace}:t1`,
      HERDR_PANE_ID: id,
    };
    const changed = () => this.sample(pane);
    const terminal = this.options.openTerminal({ cwd, env: { ...env, ...marks }, changed });
    const ids = { id, formerIds: [], terminalId: this.#newTerminalId(), workspace };
    const pane: Pane<T> = { ...ids, cwd, terminal, sequence: 0, unseen: false };
    this.panes.push(pane);
    this.openedAt.set(pane, this.options.clock.now());
    this.focused ??= pane;
    return pane;
  }

  /** The new pane takes half of the target's room. */
  split(target: Pane, direction: 'right' | 'down', cwd: string, env?: Record<string, string>) {
    const pane = this.open(cwd, target.workspace, env);
    if (!this.#layouts.some((tree) => roomOf(tree, target, window))) this.#layouts.push(target);
    this.#replace(target, { direction, halves: [target, pane] });
    return pane;
  }

  #replace(pane: Pane, other?: Layout<Pane>): void {
    this.#layouts = this.#layouts.flatMap((tree) => replaced(tree, pane, other) ?? []);
  }

  /** What a pane has of its window. Its terminal is not resized. */
  roomOf = (pane: Pane): Room =>
    this.#layouts.map((tree) => roomOf(tree, pane, window)).find(Boolean) ?? window;

  async close(pane: Pane<T>): Promise<void> {
    this.#replace(pane);
    this.panes.splice(this.panes.indexOf(pane), 1);
    this.announce('pane_closed', pane);
    await pane.terminal.close();
  }

  /** To a new workspace, which changes the pane's id and keeps its terminal's. */
  move(pane: Pane): void {
    this.#replace(pane);
    const previous = {
      previous_pane_id: pane.id,
      previous_workspace_id: pane.workspace,
      previous_tab_id: `${pane.workspace}:t1`,
    };
    pane.formerIds.push(pane.id);
    pane.workspace = this.newWorkspace();
    pane.id = this.#newPaneId(pane.workspace);
    const data = { type: 'pane_moved', ...previous, pane: this.paneInfo(pane) };
    this.emit({ event: 'pane_moved', data });
  }

  /** Turns `done` into `idle`, with no event and no new sequence number. */
  focus(pane: Pane): void {
    this.focused = pane;
    pane.unseen = false;
  }

  /** What a restart or a handoff does to the records. */
  renew(): void {
    this.#counts.sequence = 0;
    this.lifecycle.length = 0;
    for (const pane of this.panes) {
      Object.assign(pane, { terminalId: this.#newTerminalId(), sequence: 0, unseen: false });
      Object.assign(pane, { name: undefined, launch: undefined, formerIds: [] });
    }
  }

  sample(pane: Pane): void {
    const before = pane.agent;
    const agent = pane.terminal.detect();
    pane.agent = agent;
    if (agent?.process !== before?.process) {
      if (before) Object.assign(pane, { name: undefined, launch: undefined });
      const released = agent ? {} : { released: true };
      this.announce('pane_agent_detected', pane, { agent: (agent ?? before)?.kind, ...released });
    }
    if (agent?.state === before?.state) return;
    pane.sequence = ++this.#counts.sequence;
    pane.unseen = agent?.state === 'idle' && before?.state === 'working' && pane !== this.focused;
    const { pane_id, workspace_id, agent_status } = this.paneInfo(pane);
    this.emit({
      event: 'pane.agent_status_changed',
      data: { pane_id, workspace_id, agent_status },
    });
  }

  announce(event: string, pane: Pane, more: object = {}): void {
    const data = { type: event, pane_id: pane.id, workspace_id: pane.workspace, ...more };
    this.emit({ event, data });
  }

  emit(event: Json): void {
    if (!event.event.includes('.')) this.lifecycle.push(event);
    if (this.lifecycle.length > eventBufferSize) this.lifecycle.shift();
    if (!this.quirks.losesEvents) for (const send of this.subscribers) send(event);
  }

  /** An omitted id means the focused pane, and an id from before a move still works. */
  pane(id: string | undefined): Pane<T> {
    const pane =
      this.panes.find((each) => (id ? each.id === id : each === this.focused)) ??
      this.panes.find(({ formerIds }) => id && formerIds.includes(id));
    if (!pane) throw new Refusal('pane_not_found', `pane ${id} not found`);
    return pane;
  }

  agents = (): Pane<T>[] => this.panes.filter(({ agent, launch }) => agent ?? launch);

  agent(target: string): Pane<T> {
    const pane = this.agents().find(({ id, name }) => id === target || name === target);
    if (!pane) throw new Refusal('agent_not_found', `agent target ${target} not found`);
    return pane;
  }

  isLaunching({ launch, agent }: Pane): boolean {
    if (!launch) return false;
    const waited = this.options.clock.now() - launch.at >= this.quirks.launchMs;
    launch.ready ||= waited && agent?.state === 'idle';
    return !launch.ready;
  }

  paneInfo(pane: Pane) {
    const { agent } = pane;
    const session = { source: `herdr:${agent?.kind}`, agent: agent?.kind, kind: 'id' };
    const status = pane.unseen ? 'done' : (agent?.state ?? 'unknown');
    const isUnknown =
      this.quirks.idleCodexIsUnknown && agent?.kind === 'codex' && agent.state === 'idle';
    const { tokens, title } =
      this.options.clock.now() < pane.metadata?.expires ? pane.metadata : ({} as Json);
    const shown = Object.entries(tokens ?? {}).filter(([, value]) => value !== null);
    return {
      title,
      tokens: shown.length > 0 ? Object.fromEntries(shown) : undefined,
      pane_id: pane.id,
      terminal_id: pane.terminalId,
      workspace_id: pane.workspace,
      tab_id: `${pane.workspace}:t1`,
      focused: pane === this.focused,
      cwd: pane.cwd,
      foreground_cwd: pane.cwd,
      agent: agent?.kind,
      agent_status: isUnknown ? 'unknown' : status,
      agent_session: agent?.conversation ? { ...session, value: agent.conversation } : undefined,
      revision: 0,
    };
  }

  agentInfo(pane: Pane) {
    const launching = this.isLaunching(pane);
    return {
      ...this.paneInfo(pane),
      name: pane.name,
      state_change_seq: pane.sequence,
      launch_pending: launching || undefined,
      interactive_ready: pane.launch?.ready || undefined,
    };
  }
}
