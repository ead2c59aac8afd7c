// The contract between the kit and an adapter.
import { join } from 'node:path';
import type { Worker } from '@advisor-kit/core/pairing';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Driver } from '../lead/state.js';
import type { LeadView } from '../lead/view.js';
import type { Kit } from '../system/kit.js';
import type { Operation } from '../system/operation.js';
import type { HeadlessHost } from './headless.js';
import type { HookRow } from './hooks.js';
import type { Transcripts } from './transcripts.js';

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** A file that is ours as a whole. One that was there before comes back at uninstall. */
export interface FileEdit {
  kind: 'file';
  path: string;
  content: string;
  executable?: boolean;
}

/** One entry in a config file that belongs to the user. Missing parents are created. */
export interface EntryEdit {
  kind: 'json' | 'toml' | 'yaml';
  path: string;
  /** The keys that lead to the value, or to the list. */
  at: string[];
  /** `set` makes `value` the key's value; `add` makes it one item of the list. */
  action: 'set' | 'add';
  value: Json;
}

export type Edit = FileEdit | EntryEdit;

export interface InstallPlan {
  /** Paths are absolute. */
  edits: Edit[];
  /** What only the user can do afterwards, each as a sentence. */
  nextSteps: string[];
}

export interface Skill {
  name: string;
  /** Contents by path inside the skill's folder. */
  files: Record<string, string>;
}

/** Whole files, by their paths inside `folder`. */
export const fileEdits = (folder: string, files: Record<string, string>): FileEdit[] =>
  Object.entries(files).map(([name, content]) => ({
    kind: 'file',
    path: join(folder, name),
    content,
  }));

/** One folder inside `folder` for each skill, or for each that is named. */
export const skillEdits = (
  folder: string,
  skills: readonly Skill[],
  names?: string[],
): FileEdit[] =>
  skills
    .filter(({ name }) => names?.includes(name) ?? true)
    .flatMap(({ name, files }) => fileEdits(join(folder, name), files));

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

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

/** How `advisor lead start` reaches a host. */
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

/** What a run needs of a host. An agent on the Agent Client Protocol has it without a package. */
export type WorkerAdapter = Pick<Adapter, 'host' | 'name' | 'hooks' | 'headless'>;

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
