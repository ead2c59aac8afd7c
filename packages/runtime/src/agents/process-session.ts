// A session with an agent that takes one process for each turn, as Claude Code and Codex do.
import { oneLine } from '@advisor-kit/core';
import { type Cause, recogniseFailure } from '../advisor/failures.js';
import type { Env, Kit } from '../system/kit.js';
import { type RunResult, runProcess } from '../system/process.js';
import type { AgentSession, SessionEvent, SessionOptions, TurnOutcome } from './headless.js';

export interface TurnProcess {
  program: string;
  args: string[];
  /** Added to the environment. */
  env?: Env;
  /** Takes one line of standard output. */
  read(line: string): SessionEvent[];
  /** Whether the turn is over, so that only the exit is left. */
  hasEnded(): boolean;
  /** How things stand so far. */
  outcome(): TurnOutcome;
}

/** How long an agent that has answered may take to exit. */
const exitGraceMs = 5000;

/** Why a program has gone without an answer. */
export function causeOfExit(run: RunResult, reported?: Cause): Cause {
  const said = oneLine(run.stderr.replace(/^WARNING: .*$/gm, '').slice(-400));
  if (reported) return { ...reported, detail: reported.detail || said };
  if (run.ending === 'not_started') return { code: 'not_installed', detail: said };
  const how = run.signal ? `was ended by ${run.signal}` : `exited with code ${run.exitCode}`;
  const detail = `It ${how} before its turn was over. ${said}`.trim();
  return { code: recogniseFailure(said) ?? 'crashed', detail };
}

/** The prompt goes to the process's standard input. */
export function processSession(
  kit: Kit,
  opened: SessionOptions,
  start: (options: SessionOptions) => TurnProcess,
): AgentSession {
  const options = { ...opened };
  let ending = new AbortController();
  let running: Promise<RunResult> | undefined;
  return {
    async prompt(input, onEvent) {
      const turn = start(options);
      ending = new AbortController();
      let grace: NodeJS.Timeout | undefined;
      const signal = AbortSignal.any([kit.signal, ending.signal]);
      const context = { cwd: kit.cwd, env: { ...kit.env, ...turn.env }, signal };
      running = runProcess(context, turn.program, turn.args, {
        input,
        timeoutMs: Infinity,
        onLine(line, stream) {
          if (stream === 'stderr') return;
          for (const event of turn.read(line)) {
            if (event.type === 'session') options.session = event.session;
            onEvent(event);
          }
          onEvent({ type: 'alive', usage: turn.outcome().usage });
          if (turn.hasEnded()) grace ??= setTimeout(() => ending.abort(), exitGraceMs);
        },
      });
      const run = await running;
      clearTimeout(grace);
      const outcome = turn.outcome();
      options.totals = outcome.totals;
      if (outcome.text !== undefined) return outcome;
      return { ...outcome, cause: causeOfExit(run, outcome.cause) };
    },
    cancel: () => ending.abort(),
    async close() {
      ending.abort();
      await running;
    },
  };
}
