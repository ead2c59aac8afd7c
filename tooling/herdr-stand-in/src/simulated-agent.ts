import { stripVTControlCharacters } from 'node:util';
import type { Clock } from './clock.js';
import { block, draw, lookOf } from './simulated-screen.js';
import type { Detected, PaneTerminal, State, TerminalRequest } from './terminal.js';

export interface Turn {
  text?: string;
  /** `Infinity` works until `finish` is called. */
  workMs?: number;
  /** Shows nothing at all for this long after taking the prompt. */
  silentMs?: number;
  ending?: 'usage_limit' | 'error' | 'interrupted';
  suggestion?: string;
}

const screenRows = 40;
const chipCharacters = 800;
let processes = 1000;

/** A shell that can run an imitation of Claude Code or Codex, with faults to switch on. */
export class SimulatedAgent implements PaneTerminal {
  readonly shell = ++processes;
  readonly env: Record<string, string>;
  argv: string[] = [];
  process = 0;
  conversation: string | undefined;
  respond: (prompt: string) => string | Turn = () => 'Done.';

  /** Each prompt that the agent took, whoever typed it. */
  readonly submitted: string[] = [];
  /** Input from the socket that landed on a person's draft or in a dialog. */
  readonly violations: string[] = [];
  /** All input from the socket: `paste:TEXT` and `key:NAME`. */
  readonly inputs: string[] = [];

  history: string[] = [];
  draft = '';
  suggestion: string | undefined;
  /** In the screen's words: `1 shell`, or for Codex `1 background terminal`. */
  background: string | undefined;
  overlay: string[] | undefined;
  working = false;

  swallowEnters = 0;
  dropPastes = 0;
  /** What Herdr reports whatever the screen shows. `absent` takes the agent off its list. */
  status: { state: State | 'absent'; rule?: string } | undefined;

  readonly #clock: Clock;
  readonly #changed: () => void;
  #queued: string[] = [];
  #frozen: (() => void)[] | undefined;
  #personTyped = false;
  #collapsed = '';
  #turns = 0;

  constructor(clock: Clock, { env, changed }: TerminalRequest) {
    this.#clock = clock;
    this.#changed = changed;
    this.env = env;
  }

  get kind(): string {
    return this.argv[0] ?? '';
  }

  /** Changes fields, and lets Herdr notice. */
  set(fields: Partial<SimulatedAgent>): void {
    Object.assign(this, fields);
    this.#changed();
  }

  launch(argv: string[]): void {
    this.set({ argv, process: ++processes });
  }

  close(): void {
    this.#turns++;
    this.set({ argv: [], history: [], draft: '', working: false });
  }

  detect(): Detected | undefined {
    const isDialog = this.overlay === lookOf(this.kind).dialog;
    const shown = isDialog ? 'blocked' : this.working ? 'working' : 'idle';
    const guessed = this.overlay && !isDialog;
    const { state, rule } = this.status ?? { state: shown, rule: guessed ? undefined : shown };
    if (!this.kind || state === 'absent') return undefined;
    const { kind, process, argv, conversation } = this;
    return { kind, state, rule, process, argv, conversation };
  }

  read({ ansi, deep }: { ansi: boolean; deep: boolean }): string {
    const { kind, history, suggestion, background, overlay, working } = this;
    const draft = this.#collapsed
      ? this.draft.replaceAll(this.#collapsed, lookOf(kind).chip)
      : this.draft;
    const picture = { kind, history, draft, suggestion, background, overlay, working };
    const rows = kind ? draw(picture) : [...history, '$ '];
    const text = rows.slice(deep ? 0 : -screenRows).join('\n');
    return ansi ? text : stripVTControlCharacters(text);
  }

  paste(text: string): void {
    this.#input(`paste:${text}`, () => {
      if (text.length > chipCharacters) this.#collapsed = text;
      if (this.dropPastes > 0) this.dropPastes--;
      else this.draft += text;
    });
  }

  press(key: string): void {
    this.#input(`key:${key}`, () => {
      if (key === 'right') this.draft ||= this.suggestion ?? '';
      if (key !== 'enter') return;
      if (this.swallowEnters > 0) this.swallowEnters--;
      else this.submitDraft();
    });
  }

  #input(input: string, apply: () => void): void {
    this.inputs.push(input);
    const take = () => {
      if (this.overlay || (this.#personTyped && this.draft)) this.violations.push(input);
      if (!this.overlay) apply();
    };
    if (this.#frozen) this.#frozen.push(take);
    else take();
  }

  /** Reads no input for a while, and then all of it at once. */
  freeze(milliseconds: number): void {
    this.#frozen ??= [];
    this.#clock.after(milliseconds, () => {
      const held = this.#frozen ?? [];
      this.#frozen = undefined;
      for (const take of held) take();
    });
  }

  /** A person types into the box. */
  type(text: string): void {
    this.#personTyped = true;
    this.draft += text;
  }

  clearDraft(): void {
    this.#personTyped = false;
    this.draft = '';
  }

  submitDraft(): void {
    const prompt = this.draft.trim();
    this.clearDraft();
    if (!prompt) return;
    this.submitted.push(prompt);
    if (this.working) this.#queued.push(prompt);
    else this.#take(prompt);
  }

  /** A person types a prompt and presses Enter. */
  submit(text: string): void {
    this.type(text);
    this.submitDraft();
  }

  openDialog(): void {
    this.set({ overlay: lookOf(this.kind).dialog });
  }

  #take(prompt: string): void {
    const response = this.respond(prompt);
    const turn = typeof response === 'string' ? { text: response } : response;
    const show = () => {
      this.history.push('', ...block(lookOf(this.kind).prompt, prompt));
      this.work(turn);
    };
    if (turn.silentMs) this.#clock.after(turn.silentMs, show);
    else show();
  }

  /** Starts a turn with no prompt, as finished background work does. */
  work(turn: Turn = {}): void {
    const { workMs = 1000 } = turn;
    const number = ++this.#turns;
    this.set({ working: true, suggestion: undefined });
    if (!Number.isFinite(workMs)) return;
    this.#clock.after(workMs, () => number === this.#turns && this.finish(turn));
  }

  /** Ends the turn now. `{ ending: 'interrupted' }` is a person pressing Esc. */
  finish({ text = 'Done.', ending, suggestion }: Turn = {}): void {
    const look = lookOf(this.kind);
    this.#turns++;
    this.history.push(...(ending ? [look[ending]] : ['', ...block(look.reply, text)]));
    this.set({ working: false, suggestion });
    const next = this.#queued.shift();
    if (next) this.#take(next);
  }
}
