// Everything that the journal can record, as a union that is tagged by `mode` and `event`. The names
// are stored, and `advisor log --json` prints them, so changing one takes a migration.

/** `Data` lists the fields that code reads. An event may keep more, for `advisor log --json`. */
type WithData<Name, Data> = { event: Name; data: Data & Record<string, unknown> };

/** An event of which code reads only the name. */
type Named<Name> = { event: Name; data?: object };

export interface CallData {
  model: string;
  fallback?: boolean;
  /** Zero when a cap or a known outage kept the call from being made. */
  durationMs: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number | null;
}

/** Events that several modes record, each under its own name. */
type SharedEvent =
  | WithData<'call' | 'call_failed', CallData>
  | WithData<'check_passed' | 'check_failed', { command: string; output: string }>
  | Named<'clean' | 'findings' | 'partial' | 'not_reviewed'>;

type TaskState = 'open' | 'active' | 'finished' | 'ticked' | 'parked' | 'removed';

export type LeadEvent = { text: string } & (
  | WithData<`task_${TaskState}`, { title: string }>
  | WithData<'task_committed', { subject: string }>
  | WithData<'task_returned', { flags: string[] }>
  | WithData<'decision', { action: string; reason: string; text?: string; reply: string }>
  /** Only a run keeps the worker's whole `reply`. */
  | WithData<'turn', { ending: string; reply?: string }>
  /** The lead waits: until that time, or else for the user. */
  | WithData<'hold', { cause: string; until?: string }>
  | Named<'started' | 'paused' | 'resumed' | 'done' | 'stopped' | 'answered' | 'terms_changed'>
  | Named<'tasks_added' | 'task_notes' | 'task_escalated' | 'task_unchanged' | 'task_rolled_back'>
  | Named<'advisor' | 'verdict_refused' | 'late_suggestion' | 'tests_flagged' | 'not_shown'>
  | Named<'task_risk'>
  | Named<'message_delivered' | 'message_unconfirmed' | 'message_dropped'>
  | Named<'worker_call' | 'worker_retried' | 'overage' | 'commit_refused' | 'branch_moved'>
  | Named<'check_flaky' | 'task_conflict' | 'task_carried' | 'task_skipped' | 'task_dropped'>
  | Named<'branch_reviewed' | 'noted'>
  | Named<'supervisor_restarted' | 'waiter_replaced' | 'waiter_killed' | 'waiter_failed'>
  | Named<'stalled' | 'waiting' | 'state_restored' | 'notify_failed'>
);

/** A lead's event as a list of arguments, in which the name decides the type of the data. */
export type LeadEventArguments<Event = LeadEvent> =
  Event extends WithData<infer Name, unknown>
    ? [event: Name, text: string, data: Event['data']]
    : Event extends Named<infer Name>
      ? [event: Name, text: string, data?: object]
      : never;

export type PlanEventName =
  | ('started' | 'dispatched' | 'running' | 'retried' | 'done' | 'escalated' | 'strayed')
  | ('consulted' | 'consult_refused' | 'edit_refused');

interface EventsByMode {
  lead: LeadEvent;
  guard:
    | WithData<'hold' | 'let_through', { id: string; command: string; reason: string }>
    | Named<'on' | 'off' | 'allowed' | 'judging_failed'>;
  watch: Named<'signal' | 'note' | 'no_note' | 'too_late' | 'waiting' | 'failed'>;
  review: Named<'delivered' | 'skipped' | 'accepted' | 'rejected' | 'reopened' | 'off'>;
  consult: Named<'advice' | 'paired' | 'pane_read' | 'subagent_call' | 'tool_denied'>;
  hierarchy: Named<PlanEventName>;
  peer: Named<'delivered' | 'unconfirmed' | 'not_sent' | 'handed_over'>;
  install: Named<'install' | 'uninstall' | 'subagent_set_up' | 'hook_failed'>;
}

type ModeEvent = { [Mode in keyof EventsByMode]: { mode: Mode } & EventsByMode[Mode] };

export type JournalEvent = (ModeEvent[keyof ModeEvent] | ({ mode: string } & SharedEvent)) & {
  /** The run, lead, plan or conversation that it belongs to. */
  run?: string;
  /** The task within that. By default it is `data.task`. */
  task?: number | string;
  /** Which try at that task, from 1. */
  attempt?: number;
  /** For people to read. Code decides by the other fields. */
  text: string;
};
