// The one contract for starting an agent without its screen: open, prompt, cancel, close.
import type { Usage } from '@advisor-kit/core';
import type { ToolCall } from '@advisor-kit/core/turn';
import type { Account } from '../advisor/backend.js';
import type { Cause } from '../advisor/failures.js';
import type { Policy } from '../system/confinement.js';
import type { Env, Kit } from '../system/kit.js';
import type { HookRow } from './hooks.js';

/** A hook's definition. What it runs is the business of `hookCommand`. */
export type WorkerHook = Pick<HookRow, 'id' | 'event' | 'matcher' | 'options'>;

/** What the run brings along, so that it needs no install. */
export interface WorkerSetup {
  /** The top of the user's own checkout, and of the worker's clone. */
  project: string;
  clone: string;
  /** Each of these rows is run as `hookCommand ID`. */
  rows: readonly WorkerHook[];
  hookCommand: string;
  /** The MCP server, of which the worker may call `consult`. */
  server: { command: string; args: string[] };
  /** What the worker's commands may reach. Undefined after `--no-sandbox`. */
  policy?: Policy;
  /** Laid over the environment of its commands. Undefined removes a variable. */
  commandEnv: Env;
  /** A script that runs its one argument in `shell`, under the policy and with `commandEnv`. */
  confine: string;
  shell: string;
  /** For an agent whose calls are judged in the run's own process, and not by `hookCommand`. */
  hookEnv: Env;
  leaveTrace(hook: string): void;
}

/** Hooks that `hookCommand` answers for every host, beside the guard's and the watch's. */
export const workerHooks = {
  /** At every prompt. It refuses the prompt of a trial start. */
  prompt: 'prompt',
  /** Refuses a file tool's call that the policy does not allow. */
  files: 'confine-files',
  /** Rewrites a command to go through `confine`, for a host that has no setting for that. */
  command: 'confine-command',
  /** Always refuses. */
  refuse: 'refuse',
} as const;

export interface SessionOptions {
  /** The conversation to go on with, and the running totals that it last reported. */
  session?: string;
  totals?: Usage;
  model?: string;
  /** What is left of the run's dollars, for a host that can stop in mid-turn. */
  dollars?: number;
  /** Only shows that the hooks are in place, and calls no model where they are. */
  trial?: boolean;
}

export type HeadlessEvent =
  | { type: 'session'; session: string; model?: string }
  /** A call is told when it starts, and again under the same id with its result. */
  | { type: 'tool'; call: ToolCall & { id: string }; ran: boolean }
  /** The plan's allowance is used up, and the work goes on at a price. */
  | { type: 'overage' }
  /** The host has ended the turn at `dollars`. */
  | { type: 'over_budget' };

export type SessionEvent =
  | HeadlessEvent
  /** Any sign of life, with what the turn has used so far. */
  | { type: 'alive'; usage: Usage }
  /** A command has started outside the sandbox. */
  | { type: 'unconfined' };

export interface TurnOutcome {
  /** The agent's last message. Undefined unless the turn has ended well. */
  text?: string;
  cause?: Cause;
  usage: Usage;
  totals?: Usage;
}

export interface AgentSession {
  /** One turn. A failure is an outcome, and is never thrown. */
  prompt(text: string, onEvent: (event: SessionEvent) => void): Promise<TurnOutcome>;
  /** Ends the turn that is under way, so that `prompt` returns. */
  cancel(): void;
  /** Resolves when no process of the session is left. */
  close(): Promise<void>;
}

export interface HeadlessWorker {
  /** Sentences for the user. Each must be true of the real program, on this machine. */
  mayDo: string[];
  account: Account;
  /** The model that the user's settings choose, where that is known before a turn. */
  model?: string;
  /** Whether the host says what a turn has cost. */
  knowsPrices: boolean;
  /** Works in `kit.cwd` with `kit.env`, and ends with `kit.signal`. */
  open(kit: Kit, options: SessionOptions): AgentSession;
}

/** The sentences for `mayDo`. `network` is the host's own, for a run that has a sandbox. */
export const describeRights = (
  { policy }: WorkerSetup,
  network: string,
  ownRules = 'Your deny rules hold, and whatever else would ask you is refused.',
): string[] => [
  'It edits files in a private clone and runs commands without asking.',
  ...(policy
    ? [
        'A sandbox lets the worker, the setup, the checks and git hooks write only to their own tree, a temporary folder and package caches.',
        network,
      ]
    : ['There is no sandbox (--no-sandbox): commands run with all your rights, network included.']),
  ownRules,
];

export interface HeadlessHost {
  /** On PATH, and as typed after `--worker`. */
  program: string;
  /** The project's own settings, as git pathspecs. Those that are not committed are copied. */
  projectFiles: readonly string[];
  /** Works in `kit.cwd`, inside the clone. Calls no model, and writes no setting of the user's. */
  prepare(kit: Kit, setup: WorkerSetup): Promise<HeadlessWorker>;
}
