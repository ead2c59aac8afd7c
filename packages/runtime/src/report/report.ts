import type { Spend } from '@advisor-kit/core';
import type { SpendLine } from '../advisor/budget.js';
import type { Task } from '../lead/state.js';
import type { Omission } from '../workspace/changed-files.js';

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

export interface TaskDiff {
  /** Redacted, and without denied paths. */
  patch: string;
  omitted: Omission[];
  /** Why there is no patch. */
  failure?: string;
}

/** What a run did for one task, over all its tries. */
export interface TaskWork {
  commit?: string;
  subject?: string;
  /** Where the last try that was rolled back is still kept. */
  ref?: string;
  files: Newest<string>;
  /** Whether the checks passed on the finished work, and how often they failed on the way. */
  checks: { passed: boolean; failed: number };
  /** The advisor's reason for calling it finished. */
  summary?: string;
  /** Why it is parked. */
  reason?: string;
  notes: NonNullable<Task['notes']>;
  /** `accepted` is the advisor's reason for letting it stand. */
  weakened: { flag: string; accepted?: string }[];
  holds: { id: string; command: string; reason: string }[];
  watch: string[];
  /** What changed and the advisor was not shown. */
  gaps: string[];
  /** Worker and advisor together. */
  spend?: Spend;
  /** Only where the request asks for diffs. */
  diff?: TaskDiff;
}

export interface NextStep {
  step: 'merge' | 'resume' | 'retry' | 'stop' | 'clean up';
  text: string;
  commands: string[];
}

export interface ReportTask {
  id: string;
  title: string;
  /** `checked` is the only state that says the kit's own checks passed. */
  state:
    | 'checked'
    | 'unchecked'
    | 'unchanged'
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
  work?: TaskWork;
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
  /** Where the lead is one of `advisor run`. `head` is its last good commit. */
  run?: { branch: string; worktree: string; base?: string; head: string; next: NextStep[] };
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

export type Medium = 'terminal' | 'file';

export interface Row {
  tone: Tone;
  time?: string;
  label: string;
  text: string;
  details?: string[];
  /** Details that the reader should not miss. */
  findings?: string[];
  /** A command or a log: with `diff`, the only field that may hold line breaks. */
  code?: string;
  diff?: TaskDiff;
}

export interface Section {
  title: string;
  rows: Row[];
  /** Why there are no rows, or what the rows leave out. A section with neither is not shown. */
  remark?: string;
}

/** Opens a report in HTML or Markdown, so that the next may replace it. */
export const signature = '<!-- advisor report -->';

const isTrouble = (tone: Tone) => tone === 'bad' || tone === 'attention';

/** The newest `limit` items, except that routine ones go first: a busy night hides no outage. */
export function cutTo<T extends { tone: Tone }>(items: T[], limit: number): T[] {
  const routine = items.filter(({ tone }) => !isTrouble(tone));
  const trouble = items.filter(({ tone }) => isTrouble(tone));
  const kept = new Set([...routine, ...trouble].slice(-limit));
  return items.filter((item) => kept.has(item));
}
