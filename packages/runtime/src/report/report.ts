import type { Spend } from '@advisor-kit/core';
import type { SpendLine } from '../advisor/budget/ledger.js';

export type Tone = 'good' | 'bad' | 'attention' | 'plain';

/** What is kept of a list that may be long, oldest first. */
export interface Newest<T> {
  items: T[];
  total: number;
}

export interface Need {
  about: string;
  text: string;
  details?: string[];
  command?: string;
}

export interface ReportTask {
  id: string;
  title: string;
  /** `checked` is the only state that says the kit's own checks passed. */
  state:
    | 'checked'
    | 'unchecked'
    | 'ticked'
    | 'active'
    | 'unfinished'
    | 'open'
    | 'blocked'
    | 'parked'
    | 'removed';
  remarks: string[];
  /** When the worker had it. */
  spans: { from: string; to: string }[];
}

export interface FailedCheck {
  at: string;
  task?: string;
  /** The command and how it ended. */
  text: string;
  output: string;
}

export interface Moment {
  at: string;
  mode: string;
  event: string;
  text: string;
  tone: Tone;
  /** For a driver's restart: the lead's last record before it, unless that was moments ago. */
  silentSince?: string;
}

export interface Decision {
  at: string;
  action: string;
  task?: string;
  reason: string;
  text?: string;
  /** When the checks then failed: what the worker had said. */
  falseClaim?: string;
}

/** Everything that the three forms show, and what `--json` prints. */
export interface Report {
  version: 1;
  title: string;
  /** Null for all projects. */
  project: string | null;
  from: string;
  to: string;
  lead: { id: string; state: string; reason: string; turns: number; checks: string[] } | null;
  needsYou: Need[];
  tasks: ReportTask[];
  plans: {
    id: string;
    tasks: {
      id: string;
      title: string;
      state: string;
      tier: string;
      did: string;
      concerns: string[];
    }[];
  }[];
  /** Null when git could not tell. */
  commits: Newest<{ hash: string; at: string; subject: string }> | null;
  checks: { passed: { command: string; count: number }[]; failed: Newest<FailedCheck> };
  notes: { id: string; severity: string; state: string; text: string; file?: string }[];
  /** How many reviews ended with each outcome. */
  reviews: Record<string, number>;
  decisions: Newest<Decision>;
  /** When the lead was held or paused. */
  waits: { from: string; to: string; reason: string }[];
  /** When a new supervisor or background process took over from a dead one. */
  restarts: string[];
  /** Whatever else happened, the routine aside. */
  events: Newest<Moment>;
  spend: { lines: SpendLine[]; total: Spend; covers: string };
  /** What this report could not see. */
  caveats: string[];
}

/** Opens a report in HTML or Markdown, so that the next may replace it. */
export const signature = '<!-- advisor report -->';
