import type { Turn } from '@advisor-kit/core/turn';
import type { Check, HookHandler, HookPayload } from '../../agents/index.js';
import type { Transcripts } from '../../agents/transcripts/index.js';
import type { Kit } from '../../platform/kit.js';
import type { HostProcess } from './host-process.js';

type Output = Record<string, unknown>;

/** All that differs between hosts whose hooks run a lead or a review. */
export interface HookHost {
  host: string;
  transcripts: Transcripts;
  /** A run that exits with its turn gets no waiter, so its Stop hook does everything. */
  isHeadless(kit: Kit, process: HostProcess): boolean;
  /** Only a prompt starts a turn: no waiter runs, and a typed `lead resume` carries the message. */
  cannotWake?: boolean;
  /** The turn that a Stop hook was called for, where the transcript is whole and the payload is not. */
  endedTurn?(payload: HookPayload): Promise<Turn | undefined>;
  /** The adapter's findings for `advisor doctor`, which a new lead's user needs too. */
  checks?(kit: Kit): Promise<Check[]>;
  /** Finds an open conversation, even before its first prompt. `cwd` is where it was opened. */
  findOpen?(kit: Kit, session: string): { cwd?: string } | undefined;
  /** The Stop hook's answer that gives the worker this text. */
  continueWith(text: string): Output;
  /** The prompt hook's answer that shows this text and starts no turn. */
  refuse(reason: string): Output;
  /** The tool hook's answer that stops the call. Without one, the hook exits with code 2. */
  deny?(reason: string): Output;
  /** What a prompt says, if it can be one of our wake-ups, without the host's wrapping. */
  unwrap(prompt: string): string | undefined;
  /** Whether the host itself wrote this prompt, to go on after a usage limit. */
  isRetry?(prompt: string): boolean;
  /** Added to an answer that needs the user's attention. */
  alert?: Output;
  /** Starts a turn from outside, keeping any draft. Without it, the waiter's exit is the wake-up. */
  enqueue?(kit: Kit, session: string, text: string): Promise<void>;
  /** For a host that cannot run the waiter as a hook of its own. */
  startWaiter?(kit: Kit, payload: HookPayload): Promise<void>;
  /** Changes when the user submits text, for a host that holds the prompt hook back meanwhile. */
  lastInput?(kit: Kit, session: string): Promise<string | undefined>;
}

export type HookFlow = (host: HookHost) => HookHandler;
