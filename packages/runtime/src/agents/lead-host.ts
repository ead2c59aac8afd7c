// How `advisor lead start` reaches a host: the optional `lead` member of an adapter.
import type { Driver, LeadView } from '@advisor-kit/core/lead';
import type { Worker } from '@advisor-kit/core/models';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Kit } from '../platform/kit.js';

/** The worker that a lead is for. */
export interface LeadTarget {
  conversation: Conversation;
  /** `record` is the driver's own, such as a pane's identity. It must survive JSON. */
  driver: Driver;
  /** Other names of the same worker, such as a key for its pane. No second lead starts under any. */
  aliases?: string[];
  /** The worker's folder, where that is not the caller's. */
  cwd?: string;
  worker?: Worker;
  /** Where the driver will have one, the lead starts without a backend of the user's. */
  hostAdvisor?: Kit['hostAdvisor'];
}

export interface LeadHost {
  /**
   * Finds the worker, and changes nothing. An adapter of panes gets `pane`, or neither for the caller's
   * own pane. The others get `session`, and return undefined unless it is one of theirs.
   */
  locate(kit: Kit, wanted: { pane?: string; session?: string }): Promise<LeadTarget | undefined>;
  /**
   * Starts driving a lead that is stored already: arms the hooks, or opens the supervisor, or with
   * `foreground` runs it until the lead ends. A session that no adapter knew has the host
   * `unknown`, and every hook adapter gets this call. Returns a line for the user. Throwing stops
   * the lead.
   */
  launch(kit: Kit, lead: LeadView, options: { foreground: boolean }): Promise<string | undefined>;
  /** After `lead resume` or `lead answer`: restarts a waiter or supervisor that has died. */
  wake?(kit: Kit, lead: LeadView): Promise<string | undefined>;
}
