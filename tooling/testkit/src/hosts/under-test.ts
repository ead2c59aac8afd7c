import type { Script, ScriptedModel } from '../models/index.js';
import type { Scratch } from '../scratch.js';

/** An open conversation, as its user has it. A `Terminal` is one. */
export interface Window {
  submit(line: string): Promise<unknown>;
  waitFor(shown: string | RegExp): Promise<string>;
  /** Absent where a draft makes the kit wait, and does not ride out a message. */
  type?(draft: string): void;
  keys?(...names: string[]): void;
}

export interface Stage {
  scratch: Scratch;
  /** Plays the worker and its advisor. */
  model: ScriptedModel;
  /** Makes this the worker's next step, before any that the suite has queued. */
  workerFirst(step: Script): void;
}

/**
 * How the conformance suite works a host. Each adapter exports one as `underTest`, from
 * src/fixtures/conformance.ts. Members are needed only for the modes that the host declares.
 */
export interface HostUnderTest<W extends Window = Window> {
  /** Puts the program on the scratch PATH, pointed at the model. */
  add(stage: Stage): Promise<unknown>;
  /** Takes the steps that `advisor install` leaves to the user. */
  finishInstall?(stage: Stage): Promise<unknown>;
  open(stage: Stage): Promise<W>;
  /** The worker's step that asks its advisor. */
  consult?(stage: Stage, question: string): Script;
  /** Starts a lead as a user would, so that the worker takes one turn. */
  startLead?(stage: Stage, window: W, goal: string): Promise<unknown>;
}
