/** One worker conversation. */
export interface Conversation {
  /** `claude-code`, `codex`, `hermes`, or `herdr` for a pane whose session is unknown. */
  host: string;
  session: string;
}

export const conversationId = ({ host, session }: Conversation): string => `${host}:${session}`;

/** The adapter types a call once, so that no mode reads `name` or `input` to learn what it does. */
export interface ToolCall {
  id?: string;
  /** Missing on a call that no adapter has typed, such as one in a user's transcript file. */
  kind?: 'shell' | 'edit' | 'read' | 'agent' | 'question' | 'other';
  /** The script of a `shell` call. */
  command?: string;
  /** The files that an `edit` or `read` call names, as it wrote them. */
  paths?: string[];
  name: string;
  input: string;
  result: string;
  failed?: boolean;
}

/** What an adapter makes of a host's events, and all that an engine knows of the worker. */
export interface Turn {
  /** The same turn always has the same id, however often it is seen. */
  id: string;
  /** `kit`: by a message of ours. `host`: by a background task or the host's own retry. */
  startedBy: 'user' | 'kit' | 'host';
  /** Where the host says that the worker was when the turn ended. */
  cwd?: string;
  prompt: string;
  /** The worker's last message. */
  reply: string;
  toolCalls: ToolCall[];
  /** The host left no transcript of the turn, so an empty `toolCalls` says nothing. */
  toolCallsUnknown?: boolean;
  ending: 'finished' | 'interrupted' | 'usage_limit' | 'error';
  /** The failure code of an `error`, where the driver can tell. */
  failure?: string;
  /** ISO time, for a usage limit that names one. */
  resetsAt?: string;
  /** The next prompt that the host suggests on screen. Never a placeholder. */
  suggestion?: string;
  /** Shells, tasks or subagents that are still running. */
  background?: string[];
  /** Tokens in the worker's context at the end of the turn, and how many fit, where the host says. */
  context?: { used: number; window?: number };
}
