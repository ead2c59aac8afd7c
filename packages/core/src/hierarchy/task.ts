import type { Round, Tier } from './schema.js';

/** A task as the master wrote it. */
export interface PlannedTask {
  id: string;
  title: string;
  needs: string[];
  files: string[];
  mechanical: boolean;
  details: string;
}

/** A task in the ledger. */
export interface Task extends PlannedTask {
  state: 'waiting' | 'running' | 'done' | 'escalated';
  tier: Tier;
  /** How many executors it has been given to. */
  attempt: number;
  /** Rounds used since the user last answered. */
  rounds: Record<Round, number>;
  /** Answers that an agent passed on. */
  answers: number;
  consults: number;
  /** Each reason why it was sent out again, since a later one does not cancel an earlier. */
  briefing: string[];
  /** What was done, or why the user is needed. */
  note: string;
  concerns: string[];
}
