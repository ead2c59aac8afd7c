import type { IncomingHttpHeaders } from 'node:http';

export type Protocol = 'messages' | 'responses' | 'chat' | 'gemini';

// biome-ignore lint/suspicious/noExplicitAny: tests reach freely into other programs' JSON
export type Json = any;

export interface ModelRequest {
  protocol: Protocol;
  model: string;
  effort: string | undefined;
  /** System and developer messages. */
  system: string;
  /** The latest user message, without Claude Code's reminders. */
  userText: string;
  /** All that came after the model's own last words or call, whichever role the host gave it. */
  heard: string;
  /** Every message and tool result. */
  allText: string;
  tools: string[];
  /** Results since the latest user message, so its length is the step within this turn. */
  toolResults: string[];
  /** Whether the system text holds the advisor's role. */
  fromAdvisor: boolean;
  /** Set for what a host asks outside its main loop. */
  side: 'title' | 'suggestion' | 'reminder' | 'other' | undefined;
  bytes: number;
  path: string;
  headers: IncomingHttpHeaders;
  raw: string;
  body: Json;
  /** Arrival, as `Date.now()`. */
  at: number;
}

export interface ToolCall {
  name: string;
  /** A string makes a free-form call, such as Codex's `exec`. */
  input?: string | Record<string, unknown>;
  namespace?: string;
}

export interface StepUsage {
  /** All input, cached or not. */
  input: number;
  cached: number;
  output: number;
  /** Merged into the protocol's own usage object. */
  extra?: Record<string, unknown>;
}

export interface Step {
  text?: string;
  calls?: ToolCall[];
  error?: { status: number; message?: string; type?: string; headers?: Record<string, string> };
  usageLimit?: { resetsAt: Date };
  /** Starts the reply and cuts the connection. */
  drop?: boolean;
  /** Never answers. */
  hang?: boolean;
  usage?: Partial<StepUsage>;
  delayMs?: number;
}

/** A bare string is a text step. */
export type Script = (request: ModelRequest) => Step | string | Promise<Step | string>;
