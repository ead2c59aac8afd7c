// How `advisor run` starts a host's worker: the optional `headless` member of an adapter.
import type { Usage } from '@advisor-kit/core';
import type { ToolCall } from '@advisor-kit/core/turn';
import type { Account } from '../advisor/backend.js';
import type { Cause } from '../advisor/failures.js';
import type { Kit } from '../system/kit.js';
import type { HookRow } from './hooks.js';

/** What the run brings along, so that it needs no install. */
export interface WorkerSetup {
  /** The top of the user's own checkout, and of the run's. */
  project: string;
  worktree: string;
  /** Each of these rows is run as `hookCommand ID`. */
  rows: readonly HookRow[];
  hookCommand: string;
  /** Runs at every prompt, from the same source as the rows. Exit code 2 refuses the prompt. */
  promptHook: string;
  /** The MCP server, of which the worker may call `consult`. */
  server: { command: string; args: string[] };
}

export interface WorkerTurn {
  prompt: string;
  /** The conversation to go on with, and the running totals that it last reported. */
  session?: string;
  totals?: Usage;
  model?: string;
  /** What is left of the run's dollars, for a host that can stop in mid-turn. */
  dollars?: number;
}

export type HeadlessEvent =
  | { type: 'session'; session: string; model?: string }
  /** A call is told when it starts, and again under the same id with its result. */
  | { type: 'tool'; call: ToolCall & { id: string }; ran: boolean }
  /** The plan's allowance is used up, and the work goes on at a price. */
  | { type: 'overage' }
  /** The host has ended the turn at `dollars`. */
  | { type: 'over_budget' };

export interface WorkerOutcome {
  /** The worker's last message. Undefined unless the turn has ended well. */
  text?: string;
  cause?: Cause;
  usage: Usage;
  totals?: Usage;
}

export interface WorkerProcess {
  program: string;
  args: string[];
  /** Added to the environment. */
  env?: Record<string, string>;
  input: string;
  /** Takes one line of standard output. */
  read(line: string): HeadlessEvent[];
  /** Whether the turn is over, so that only the exit is left. */
  hasEnded(): boolean;
  /** How things stand so far. */
  outcome(): WorkerOutcome;
}

export interface HeadlessWorker {
  /** Sentences for the user. Each must be true of the real program, on this machine. */
  mayDo: string[];
  account: Account;
  /** The model that the user's settings choose, where that is known before a turn. */
  model?: string;
  /** Whether the host says what a turn has cost. */
  knowsPrices: boolean;
  start(turn: WorkerTurn): WorkerProcess;
}

export interface HeadlessHost {
  /** On PATH, and as typed after `--worker`. */
  program: string;
  /** The project's own settings, as git pathspecs. Those that are not committed are copied. */
  projectFiles: readonly string[];
  /** Works in `kit.cwd`, inside the worktree. Calls no model, and writes no setting of the user's. */
  prepare(kit: Kit, equipment: WorkerSetup): Promise<HeadlessWorker>;
}
