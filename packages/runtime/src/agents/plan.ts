import { join } from 'node:path';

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

/** One folder for each skill, inside `folder`. */
export const skillEdits = (folder: string, skills: readonly Skill[]): FileEdit[] =>
  skills.flatMap(({ name, files }) => fileEdits(join(folder, name), files));

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
