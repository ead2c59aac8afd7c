import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { agentMarkIn } from '@advisor-kit/core/agents';
import type { Pairing, VendorId, Worker } from '@advisor-kit/core/pairing';

export type Env = Record<string, string | undefined>;

/** Everything that code may know about the process it runs in. Nothing else reads `process`. */
export interface Kit {
  /** Where config and state live. */
  home: string;
  cwd: string;
  env: Env;
  /** Only a `user` may loosen a limit or grant a permission. */
  caller: 'user' | 'agent';
  /** What the host has told us about the agent that is calling. */
  worker: Worker & { host?: string; session?: string };
  /** When set, file arguments must stay inside this folder. */
  workspace?: string;
  /** The program and arguments that start this installation's `advisor`. */
  command: readonly string[];
  /** Standard output is kept for one JSON object, so nothing may prompt or draw there. */
  json?: boolean;
  /** The registry of adapters, which the CLI fills. Read it with `findAdapter`. */
  loadAdapter?(host: string): Promise<unknown>;
  /** The vendors' backends, which the CLI and the library bundle. Read them with `loadVendor`. */
  loadVendor?(id: VendorId): Promise<unknown>;
  /** Runs an `advisor` command in this process, for a host whose own commands stand for the CLI's. */
  execute?(args: string[], kit: Kit): Promise<{ text: string }>;
  /** The host's own model route. It advises unless a flag, or the config before it, names another. */
  hostAdvisor?(): Promise<{
    advisor: Omit<Pairing, 'via'> & { via: string };
    outranksConfig: boolean;
  }>;
  /** Stored documents by path, for a process that reads the same ones often and changes none of them. */
  decoded?: Map<string, { text: string; value: unknown }>;
  signal: AbortSignal;
  now(): Date;
  /** Says what is happening now, in a status line that only a terminal shows. */
  progress(text: string): void;
  /** Something that the user must see although the operation goes on. */
  warn(text: string): void;
}

export const userHome = (env: Env): string => env.HOME || homedir();

export function createKit(overrides: Partial<Kit> = {}): Kit {
  const env = overrides.env ?? process.env;
  const mark = agentMarkIn(env);
  return {
    home: resolve(env.ADVISOR_HOME || join(userHome(env), '.advisor-kit')),
    cwd: overrides.cwd ?? process.cwd(),
    env,
    caller: mark ? 'agent' : 'user',
    worker: { host: mark?.host, family: mark?.family, session: mark?.session && env[mark.session] },
    command: ['advisor'],
    signal: new AbortController().signal,
    now: () => new Date(),
    progress: () => {},
    warn: (text) => process.stderr.write(`${text}\n`),
    ...overrides,
  };
}
