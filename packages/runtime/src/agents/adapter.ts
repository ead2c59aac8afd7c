import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../platform/kit.js';
import type { Operation } from '../platform/operation.js';
import type { HeadlessHost } from './headless.js';
import type { HookRow } from './hooks.js';
import type { LeadHost } from './lead-host.js';
import type { InstallPlan, Skill } from './plan.js';
import type { Transcripts } from './transcripts/entry.js';

/** One finding of `advisor doctor`. A `warn` limits a feature; a `fail` breaks the install. */
export type Check = { name: string; detail: string } & (
  | { state: 'ok'; fix?: undefined }
  | { state: 'warn' | 'fail'; fix: string }
);

export interface InstallContext {
  /** Every skill, rendered with the user's settings. The adapter picks its own. */
  skills: readonly Skill[];
  settings: Settings;
  /** Of the CLI that installs. */
  version: string;
  /** The user, not an agent, named this host. Only then may an install start anything that spends. */
  askedFor?: boolean;
}

/** What a host tells the MCP server about the agent behind one call. */
export interface ToolCaller {
  worker: Kit['worker'];
  cwd?: string;
}

/** What `@advisor-kit/adapter-HOST` exports as `adapter`. */
export interface Adapter {
  /** As typed in `advisor install HOST`. */
  host: string;
  /** As its makers write it. */
  name: string;
  /** The commands under `advisor HOST`. */
  operations(): Promise<Operation[]>;
  /** Whether the host is on this machine. Starts no program. */
  detect(kit: Kit): boolean | Promise<boolean>;
  /** Changes nothing. It lists every edit, made already or not: the installer compares. */
  plan(kit: Kit, context: InstallContext): Promise<InstallPlan>;
  /** What only this host can tell. `doctor` itself checks that the plan's edits are in place. */
  checks(kit: Kit): Promise<Check[]>;
  /** After an uninstall: switches off what the install switched on. */
  uninstalled?(kit: Kit): Promise<void>;
  /** The host calls the advisor's model itself, so its users need no backend. */
  ownModelRoute?: boolean;
  /** The model that the host is set up with, where its name does not tell the family. */
  workerModel?(kit: Kit): Promise<string | undefined>;
  hooks?: readonly HookRow[];
  /** Reads the `_meta` of an MCP call. Undefined when the call is not this host's. */
  toolCaller?(meta: Record<string, unknown>, kit: Kit): ToolCaller | undefined;
  /** Called when the host starts the MCP server, as it does on opening a conversation. */
  hostStarted?(kit: Kit): Promise<void>;
  /** Present where a lead can drive this host's worker. */
  lead?(): Promise<LeadHost>;
  /** Present where `advisor run` can start this host's worker. */
  headless?(): Promise<HeadlessHost>;
  /** Present where the host writes its conversations to files. */
  transcripts?(): Promise<Transcripts>;
}

/** Another host's adapter, if its package is installed. Adapters reach each other only this way. */
export const adapterOf = async (kit: Kit, host: string): Promise<Adapter | undefined> =>
  (await kit.loadAdapter?.(host)) as Adapter | undefined;
