export type State = 'idle' | 'working' | 'blocked' | 'unknown';

/** The agent in a pane's foreground, as Herdr would detect it. */
export interface Detected {
  kind: string;
  state: State;
  /** The rule that matched. With none, `idle` is a guess. */
  rule?: string;
  process: number;
  argv: string[];
  conversation?: string;
}

/** What the protocol needs from a pane. */
export interface PaneTerminal {
  shell: number;
  detect(): Detected | undefined;
  /** What runs in the foreground, agent or not. */
  foreground?(): Pick<Detected, 'process' | 'argv'>;
  /** `deep` reaches rows that have scrolled off a full-screen agent. */
  read(options: { ansi: boolean; deep: boolean }): string;
  paste(text: string): void;
  /** A key by Herdr's name for it. */
  press(key: string): void;
  launch(argv: string[]): void;
  close(): void | Promise<void>;
}

export interface TerminalRequest {
  cwd: string;
  env: Record<string, string>;
  /** To be called when `detect` may have changed. */
  changed(): void;
}

export const keyNames: Record<string, string> = {
  enter: 'Enter',
  esc: 'Escape',
  tab: 'Tab',
  backspace: 'BSpace',
  left: 'Left',
  right: 'Right',
  up: 'Up',
  down: 'Down',
  'ctrl+c': 'C-c',
  'ctrl+u': 'C-u',
};

export const isKey = (key: string): boolean => Object.hasOwn(keyNames, key) || key.length === 1;
