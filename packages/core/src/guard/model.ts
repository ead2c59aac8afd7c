// What the judge may ask, and what it keeps in mind while it follows a command line.
import type { Function as ShellFunction } from 'unbash';

/** Stands in a word for a part that only running something could tell. Patterns can name it. */
export const unknown = '…';

export interface FileFacts {
  type: 'file' | 'folder' | 'link';
  size: number;
  executable: boolean;
  /** Made, or last written, since the conversation began. */
  madeLately: boolean;
  changedLately: boolean;
}

/** A file, or a whole folder, of which git's last commit has no copy. */
export interface Unsaved {
  path: string;
  /** `staged`: the edit is in the index, and nothing was changed after that. */
  state: 'edited' | 'staged' | 'untracked' | 'ignored';
}

/** The questions to the file system and to git. Paths are absolute. Asking changes nothing. */
export interface Surroundings {
  cwd: string;
  home: string;
  /** The top of the work tree around `cwd`, or `cwd` itself. */
  project: string;
  env: Readonly<Record<string, string | undefined>>;
  facts(path: string): FileFacts | undefined;
  list(folder: string): string[];
  /** Undefined unless it is a regular file within the size limit. */
  read(path: string): string | undefined;
  /** With links followed, as far as the path exists. */
  realPath(path: string): string;
  /** The top of the work tree around the path. */
  treeOf(path: string): string | undefined;
  /** Whether it is the project's work tree, or another of the same repository. */
  isOwnTree(tree: string): boolean;
  unsaved(tree: string): Unsaved[];
  branch(tree: string): string | undefined;
  defaultBranch(tree: string): string | undefined;
  /** Commits that only this branch, or any one branch, has. Those that `kept` reaches are safe. */
  commitsOnlyOn(tree: string, branch: string | undefined, kept?: string): number;
  stashes(tree: string): number;
}

export interface Finding {
  /** What `--allow` calls it. */
  kind: string;
  /** What would be lost, as a sentence. */
  reason: string;
  /** A safer way. */
  instead: string;
}

/** Rules of the user and the project: patterns to hold, and patterns or kinds to let pass. */
export interface OwnRules {
  hold: readonly string[];
  pass: readonly string[];
}

/** What a command would come to, where that is known without running it. */
export interface Outcome {
  succeeds?: boolean;
  /** Worked out only when something reads it, as it may need git. */
  output?: Stream;
}
export type Stream = () => string;

/** Shared by every part of one command line. */
export interface Inquiry {
  around: Surroundings;
  own: OwnRules;
  findings: Finding[];
  programs: Set<string>;
  steps: number;
  /** Paths that an earlier part copied or moved, so that losing them loses nothing. */
  copied: Set<string>;
  /** Paths that an earlier part read into another file, which may now replace them. */
  filtered: Set<string>;
  written: Map<string, Stream>;
  /** What earlier git commands did. */
  git: { saved: Set<Unsaved['state']>; added?: boolean; stash?: 'made' | 'applied'; on?: string };
  /** Follow a nested script or command. Given here, so that the files need not import each other. */
  script(text: string, shell: Shell, input?: Stream): Outcome;
  command(words: readonly string[], shell: Shell, input?: Stream): Outcome;
}

export interface Shell {
  inquiry: Inquiry;
  cwd: string;
  variables: Map<string, readonly string[]>;
  functions: Map<string, ShellFunction['body']>;
  /** Elsewhere, the files here say nothing. A `throwaway` container has none worth keeping. */
  place: 'here' | 'server' | 'container' | 'throwaway';
  /** Variables and wrappers' arguments, which may say that the target is live or a test. */
  context: readonly string[];
  /** In a script that was read from a file, where what can't be worked out is trusted. */
  inFile: boolean;
  depth: number;
}

export interface Call {
  /** Without folder, version or extension. */
  program: string;
  /** As it was written. */
  path: string;
  args: readonly string[];
  shell: Shell;
  input?: Stream;
}

export const subshell = (shell: Shell, changes: Partial<Shell> = {}): Shell => ({
  ...shell,
  variables: new Map(shell.variables),
  depth: shell.depth + 1,
  ...changes,
});

export const textOf = (stream: Stream | undefined): string => stream?.() ?? unknown;

/** Unknown lines may be many, which two marks say. */
export const linesOf = (stream: Stream | undefined): string[] =>
  textOf(stream)
    .split('\n')
    .filter(Boolean)
    .map((line) => (line === unknown ? unknown.repeat(2) : line));

export const printing = (text: string): Outcome => ({ output: () => text });

/** Records that the call would do harm. `does` completes a sentence that starts with the call. */
export function hold(call: Call, kind: string, does: string, instead: string): void {
  const line = [call.path, ...call.args].join(' ').replace(/\s+/g, ' ').trim();
  // Cut between words, as half a secret would not be recognised and redacted.
  const shown = line.length > 100 ? line.slice(0, 99).replace(/\S*$/, '…') : line;
  call.shell.inquiry.findings.push({ kind, reason: `\`${shown}\` ${does}.`, instead });
}
