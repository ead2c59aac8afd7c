// The files of one snapshot, as a model may read them. They come from git's objects and never from
// the disk, so what git ignores, and whatever lies outside the project, cannot even be named.
import { existsSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import { badInput, oneLine, stoppedByRule } from '@advisor-kit/core';
import type { Settings } from '@advisor-kit/core/settings';
import { decodeLossily } from '../system/files.js';
import { asText, gitBytes, runGit } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { pathWithin, realPath } from '../system/project.js';
import { redact } from '../system/redaction.js';
import { maxFileBytes, type Snapshot } from './changed-files.js';
import { deniedFile, deniedMatcher, unlessRefused } from './files.js';
import { linkMode, openRepository, type Repository, stampReasonOf } from './snapshot.js';

export interface FileMatches {
  path: string;
  /** The whole file, redacted. */
  lines: string[];
  /** The numbers of the lines that match, from 1. */
  matches: number[];
}

/** Every path starts at the project's root, and no denied one is among them. */
export interface Revision {
  paths: string[];
  /** The paths in a folder, or that of one file. */
  pathsUnder(folder: string): string[];
  /** Redacted, with its line numbers kept. Throws an `AdvisorError` for what cannot be shown. */
  read(path: string): Promise<string>;
  /** In any letter case, both as plain text and as a regular expression. */
  search(pattern: string, options?: { under?: string }): AsyncIterable<FileMatches>;
}

/** The top repository or a nested one. `prefix` leads from the project's root to it. */
interface Tree {
  repository: Repository;
  id: string;
  prefix: string;
}

interface Entry {
  tree: Tree;
  mode: string;
  id: string;
}

const symlinkMode = '120000';
const maxLinkHops = 8;
const maxSearchBytes = 32_000_000;

async function entriesOf(kit: Kit, tree: Tree): Promise<[string, Entry][]> {
  const listing = asText(await gitBytes(tree.repository.both, ['ls-tree', '-r', '-z', tree.id]));
  const lists: [string, Entry][][] = [];
  for (const [, mode = '', id = '', name = ''] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g)) {
    const path = tree.prefix + name;
    const folder = join(tree.repository.root, name);
    const nested =
      mode === linkMode &&
      existsSync(join(folder, '.git')) &&
      (await unlessRefused(
        openRepository(kit, folder, true).then((repository) =>
          entriesOf(kit, { repository, id, prefix: `${path}/` }),
        ),
      ));
    lists.push(nested || [[path, { tree, mode, id }]]);
  }
  return lists.flat();
}

const unshown = (path: string, why: string) =>
  badInput('not_shown', `${oneLine(path, 200)} cannot be shown: ${why}.`, 'Go on without it.');

function notFound(kind: string, path: string) {
  const message = `There is no ${kind} ${oneLine(path, 200)} in this revision, or git ignores it.`;
  return badInput('file_not_found', message, "Paths start at the project's root.");
}

async function rawText(path: string, { tree, mode, id }: Entry): Promise<string> {
  if (mode === linkMode) throw unshown(path, stampReasonOf(id) ?? 'it is another repository');
  const options = { maxBuffer: maxFileBytes };
  const blob = await runGit(tree.repository.both, ['cat-file', 'blob', id], options);
  if (!blob.ok) throw unshown(path, blob.tooLarge ? 'too large' : 'git does not have its content');
  const text = decodeLossily(blob.stdout);
  if (text.includes('\0')) throw unshown(path, 'it is not text');
  return text;
}

/** The numbers of the matching lines of each file, before any is denied or redacted. */
async function grepTree({ repository, id, prefix }: Tree, pattern: string, under: string) {
  const inside = under.startsWith(prefix) ? under.slice(prefix.length) : '';
  const flags = ['-nzIi', '--no-color', '--no-column', '--no-recurse-submodules'];
  const grep = (syntax: string, ...patterns: string[]) =>
    runGit(
      repository.both,
      ['grep', syntax, ...flags, ...patterns.flatMap((it) => ['-e', it]), id, '--', inside || '.'],
      { maxBuffer: maxSearchBytes },
    );
  const asPlainText = pattern.replace(/[\\^$.*+?()[{|]/g, '\\$&');
  // Models write `\d` and `(?:`, which only Perl's syntax has. Git exits with 128 if it was built
  // without that or the pattern is no regular expression, and with 1 for no match.
  let result = await grep('-P', asPlainText, pattern);
  if (!result.ok && result.exitCode === 128) result = await grep('-E', asPlainText, pattern);
  if (!result.ok && result.exitCode === 128) result = await grep('-F', pattern);
  if (!result.ok && result.exitCode !== 1) {
    const remedy = 'Search for something rarer, or in a smaller folder.';
    throw badInput('search_failed', 'The search found too much, or took too long.', remedy);
  }
  const found = new Map<string, number[]>();
  const output = result.ok ? String(result.stdout) : '';
  for (const [, name, line] of output.matchAll(/\w+:([^\0]+)\0(\d+)\0[^\n]*\n/g)) {
    const lines = found.get(prefix + name) ?? [];
    found.set(prefix + name, lines);
    lines.push(Number(line));
  }
  return found;
}

export async function openRevision(
  kit: Kit,
  settings: Settings,
  { root, tree }: Snapshot,
): Promise<Revision> {
  const isDenied = deniedMatcher(settings);
  const top = { repository: await openRepository(kit, root), id: tree, prefix: '' };
  const entries = new Map((await entriesOf(kit, top)).filter(([path]) => !isDenied(path)));
  const paths = [...entries.keys()];

  /** The project's root is the empty path. */
  function fromRoot(given: string): string {
    const path = isAbsolute(given)
      ? (pathWithin(root, given) ?? pathWithin(root, realPath(given)) ?? '..')
      : posix.normalize(given);
    if (path === '..' || path.startsWith('../')) {
      const message = `${oneLine(given, 200)} is outside the workspace.`;
      throw stoppedByRule('outside_workspace', message, "Start the path at the project's root.");
    }
    const plain = path.replace(/\/$/, '').replace(/^\.$/, '');
    if (isDenied(plain)) throw deniedFile(given);
    return plain;
  }

  function pathsUnder(given: string): string[] {
    const folder = fromRoot(given);
    const found = paths.filter((it) => !folder || it === folder || it.startsWith(`${folder}/`));
    // An empty result would tell the model that what it looks for does not exist.
    if (folder && found.length === 0) throw notFound('file or folder', given);
    return found;
  }

  async function unredacted(given: string, hops = 0): Promise<string> {
    const path = fromRoot(given);
    const entry = entries.get(path);
    if (!entry || hops > maxLinkHops) throw notFound('file', given);
    const text = await rawText(path, entry);
    if (entry.mode !== symlinkMode) return text;
    return unredacted(isAbsolute(text) ? text : posix.join(posix.dirname(path), text), hops + 1);
  }

  const redacted = (text: string) => redact(kit, text, { keepLines: true });

  async function* search(pattern: string, { under = '.' } = {}): AsyncIterable<FileMatches> {
    const searched = new Set(pathsUnder(under));
    for (const tree of new Set([...searched].flatMap((path) => entries.get(path)?.tree ?? []))) {
      for (const [path, numbers] of await grepTree(tree, pattern, fromRoot(under))) {
        const text = searched.has(path) && (await unlessRefused(unredacted(path)));
        if (!text) continue;
        const [raw, lines] = [text.split(/\r?\n/), (await redacted(text)).split(/\r?\n/)];
        // A line with a secret must match as it is shown, or a search could spell the secret out.
        const matches = numbers.filter(
          (number) =>
            lines[number - 1] === raw[number - 1] ||
            lines[number - 1]?.toLowerCase().includes(pattern.toLowerCase()),
        );
        if (matches.length > 0) yield { path, lines, matches };
      }
    }
  }

  return { paths, pathsUnder, search, read: async (path) => redacted(await unredacted(path)) };
}
