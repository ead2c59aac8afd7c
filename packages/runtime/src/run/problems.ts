// What keeps a worker's files from becoming a commit, and the search of a change for it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '@advisor-kit/core';
import { cloneRules } from '@advisor-kit/core/rules/clones';
import { secretRules } from '@advisor-kit/core/rules/secrets';
import { environmentSpans } from '@advisor-kit/core/secrets';
import { asText } from '../system/git.js';
import type { Env } from '../system/kit.js';
import { checkReport, type FailedCheck } from '../workspace/check-result.js';
import { deniedMatcher } from '../workspace/files.js';
import { asBytes, split } from './repository.js';
import { infoOf, type Tree, type Trees } from './tree.js';

export type PathProblem = {
  cause: 'secret' | 'denied' | 'nested' | 'conflict' | 'large';
  paths: string[];
};
export type Problem = PathProblem | { cause: 'setup' | 'hook' | 'unreadable'; check: FailedCheck };

/** For the worker, and for the user where the worker could not put it right. */
export function describeProblem(problem: Problem): string {
  if ('check' in problem) {
    const what = {
      setup: 'The setup fails',
      hook: 'A git hook refuses the commit',
      unreadable: 'Git cannot commit these files',
    }[problem.cause];
    return `${what}. ${checkReport(problem.check)}`;
  }
  const paths = oneLine(problem.paths.join(', '), 600);
  return {
    secret: `A new secret cannot be committed, and there is one in: ${paths}. Read it from the environment, or use a value that is plainly made up.`,
    denied: `Files with these names are never committed: ${paths}. Remove them, or have git ignore them.`,
    nested: `No commit can hold work in a submodule, another repository or another worktree: ${paths}. Move that work into the project's own files, and undo it there.`,
    conflict: `Your work conflicts with other commits on the branch. Resolve the conflict markers, and keep what both sides meant, in: ${paths}`,
    large: `The change has more than ${cloneRules.maxChangeBytes / 1e6} MB, most of it in: ${paths}. Remove what is generated, or have git ignore it.`,
  }[problem.cause];
}

export interface ChangedFile {
  /** One character for each byte. */
  path: string;
  isNew: boolean;
  added: string;
}

/** Reads the output of `diff --raw -z --patch`, in which the names come first and in order. */
export async function readChange(tree: Tree, from: string, to: string): Promise<ChangedFile[]> {
  const flags = ['-r', '-z', '--raw', '--patch', '--unified=0', '--no-renames'];
  const output = await tree.git.bytes(['diff-tree', ...flags, from, to]);
  const end = output.indexOf('\0\0');
  const names = split(output.slice(0, Math.max(end, 0)));
  const patches = `\n${output.slice(end + 2)}`.split('\ndiff --git ').slice(1);
  return Array.from({ length: names.length / 2 }, (_, index) => {
    const [entry = '', path = ''] = names.slice(index * 2, index * 2 + 2);
    // A file that became a link, or the reverse, is shown as removed and then added.
    const patch = patches.splice(0, entry.endsWith('T') ? 2 : 1).at(-1) ?? '';
    const hunks = patch.includes('\n@@') ? patch.slice(patch.indexOf('\n@@')) : '';
    const added = hunks.split('\n').flatMap((line) => (line[0] === '+' ? line.slice(1) : []));
    return { path, isNew: entry.endsWith('A'), added: added.join('\n') };
  });
}

/** The variables of the kit's environment, and of the denied files that the tree was given. */
function knownSecrets({ kit, settings }: Trees, root: string, made: string[]): Env[] {
  const files = made.map(asText).filter(deniedMatcher(settings));
  const assigned = files.flatMap((path) => {
    const info = infoOf(join(root, path));
    if (!info?.isFile() || info.size > 100_000) return [];
    return [...readFileSync(join(root, path), 'utf8').matchAll(/(\w+) *= *["']?([^\s"']+)/g)];
  });
  return [kit.env, ...assigned.map(([, name = '', value]) => ({ [name]: value }))];
}

const certainPatterns = Object.entries(secretRules.patterns)
  .filter(([name]) => (cloneRules.certainSecrets as readonly string[]).includes(name))
  .map(([, { pattern }]) => new RegExp(pattern, 'g'));

export async function secretsIn(text: string, known: Env[]): Promise<string[]> {
  const { secretlintSpans } = await import('../system/secretlint.js');
  const spans = [
    ...known.flatMap((it) => environmentSpans(text, it)),
    ...(await secretlintSpans(text)),
  ];
  // An address with a password in it is nearly always that of a test's database.
  // So is a password that is a plain word, such as `postgres`.
  const found = spans
    .map((span) => text.slice(...span))
    .filter((it) => !/^[\w+]+:\/\/[^/]*@|^[a-z]+$/.test(it));
  const matched = certainPatterns.flatMap((pattern) => text.match(pattern) ?? []);
  // A name such as sk-spinner-double-bounce has the shape of a key, but no digit.
  return [...found, ...matched.filter((it) => /\d/.test(it))];
}

/** The files that must not reach the user's repository. What `base` holds already is not new. */
export async function findSecrets(
  trees: Trees,
  { root, made, base }: { root: string; made: string[]; base: string },
  change: ChangedFile[],
): Promise<PathProblem[]> {
  const isDenied = deniedMatcher(trees.settings);
  const isTemplate = new RegExp(cloneRules.templates, 'i');
  const known = knownSecrets(trees, root, made);
  const denied: PathProblem = { cause: 'denied', paths: [] };
  const secret: PathProblem = { cause: 'secret', paths: [] };
  async function isNew(value: string) {
    const longestLine = value.split('\n').reduce((a, b) => (b.length > a.length ? b : a));
    const search = ['grep', '--quiet', '--fixed-strings', '-f', '-', base];
    return (await trees.repo.git.ask(search, asBytes(longestLine))) === undefined;
  }
  for (const { path, added, isNew: isNewFile } of change) {
    if (isNewFile && isDenied(asText(path)) && !isTemplate.test(path)) {
      denied.paths.push(path);
      continue;
    }
    for (const value of new Set(await secretsIn(asText(added), known))) {
      if (!(await isNew(value))) continue;
      secret.paths.push(path);
      break;
    }
  }
  return [denied, secret].filter(({ paths }) => paths.length > 0);
}
