import type { Problem } from '@advisor-kit/core';
import type { Look } from '../client/tracking.js';
import type { Proof } from './proof.js';

export interface Message {
  text: string;
  /** The text is the suggestion on screen: accept it with Right instead of pasting it. */
  suggestion?: boolean;
  /**
   * Makes the call safe to repeat, after a crash too. The latest `id` of each `sender` is kept,
   * and a call with that id carries on with the first attempt instead of starting another.
   */
  receipt?: { sender: string; id: string };
  /** States to type in besides `idle`. The box must be empty all the same. */
  accept?: readonly ('interrupted' | 'error' | 'usage_limit' | 'working')[];
  /** The user's consent to type into a kind of agent whose screen the kit cannot read. */
  unprofiled?: boolean;
  /** How long to wait for a busy target. */
  waitMs?: number;
  /** Asked under the pane's lock. One more look follows, so it may take its time. */
  stillWanted?(look: Look): boolean | Promise<boolean>;
  /** A count that rises when the text reaches the agent's transcript. Undefined if unknown. */
  countInTranscript?(): Promise<number | undefined>;
}

export type Delivery =
  | { outcome: 'delivered'; proof: Proof; warning?: string }
  /** Nothing was typed, so the message may be sent again. */
  | { outcome: 'not_sent'; problem: Problem }
  /** Something was typed, and may yet be submitted. */
  | { outcome: 'unconfirmed'; problem: Problem };
