// The typed change between two snapshots, or in a patch.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { badInput, formatCount, messageOf, oneLine } from '@advisor-kit/core';
import type { Settings } from '@advisor-kit/core/settings';
import { parsePatch, type StructuredPatch } from 'diff';
import { asText, gitBytes } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import {
  type Change,
  type ChangedFile,
  diffRank,
  hasBinaryName,
  maxFileBytes,
  type Snapshot,
} from './changed-files.js';
import { deniedMatcher } from './files.js';
import {
  commitSnapshot,
  linkMode,
  openRepository,
  type Repository,
  repairStore,
  stampReasonOf,
} from './snapshot.js';

/** In one change, source first. Past either of these, a file is named and not read. */
const limits = { files: 5000, bytes: 30_000_000 };
export const maxPatchBytes = 30_000_000;

/** A changed file before its lines are read. */
interface Entry {
  file: ChangedFile;
  repository: Repository;
  /** The blobs on each side where the file exists. */
  ids: [string | undefined, string | undefined];
  bytes: number;
}

const statusOrder = { modified: 0, renamed: 0, added: 1, deleted: 2 };

/** Source before data, edits before new files, and small before large. A bare move says least. */
function byImportance<T extends { file: ChangedFile; bytes: number }>(items: T[]): T[] {
  const ranked = items.map((item) => {
    const { path, status } = item.file;
    const onlyMoved = status === 'renamed' && item.bytes === 0;
    return { item, rank: diffRank(path) * 4 + (onlyMoved ? 3 : statusOrder[status]) };
  });
  return ranked.sort((a, b) => a.rank - b.rank || a.item.bytes - b.item.bytes).map((it) => it.item);
}

function withholdDenied(settings: Settings, files: ChangedFile[]): void {
  const isDenied = deniedMatcher(settings);
  for (const file of files) {
    if (!isDenied(file.path) && !isDenied(file.oldPath ?? '')) continue;
    file.unread = 'denied path';
    file.hunks = [];
  }
}

const makeTree = async ({ ours }: Repository, lines = '') =>
  (await gitBytes(ours, ['mktree', '--missing'], lines)).trim();

async function measure({ both }: Repository, entries: Entry[]): Promise<void> {
  const edited = entries.filter(({ file, ids }) => !file.unread && ids[0] !== ids[1]);
  if (edited.length === 0) return;
  const asked = edited.flatMap(({ ids }) => ids.filter(Boolean)).join('\n');
  const answer = await gitBytes(both, ['cat-file', '--batch-check'], `${asked}\n`);
  const sizes = new Map([...answer.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id, n]) => [id, n]));
  for (const entry of edited) {
    entry.bytes = Math.max(1, ...entry.ids.map((id) => (id ? Number(sizes.get(id)) : 0)));
    if (entry.bytes > maxFileBytes) entry.file.unread = 'too large';
    if (Number.isNaN(entry.bytes)) {
      entry.bytes = 0;
      entry.file.unread = 'unreadable';
    }
  }
}

const rawLine = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]+)|\w)\0([^\0]+)\0/g;

const listChanges = ['diff-tree', '-r', '-z', '-M', '-l2000', '--ignore-submodules=none'];

const entriesIn = (repository: Repository, raw: string, prefix = ''): Entry[] =>
  [...raw.matchAll(rawLine)].map(([, modeBefore, modeAfter, before, after, from, path = '']) => {
    const [oldMode, mode] = [modeBefore, modeAfter].map((it) => (Number(it) ? it : undefined));
    const status = from ? 'renamed' : !oldMode ? 'added' : !mode ? 'deleted' : 'modified';
    const oldPath = from && prefix + from;
    const file: ChangedFile = { path: prefix + path, status, oldPath, oldMode, mode, hunks: [] };
    return { file, repository, ids: [oldMode && before, mode && after], bytes: 0 };
  });

const isMovedLink = ({ file, ids }: Entry) =>
  [file.oldMode, file.mode].includes(linkMode) && ids[0] !== ids[1];

/** `prefix` leads from the top of the work tree to this repository. */
async function listEntries(
  kit: Kit,
  repository: Repository,
  trees: Entry['ids'],
  prefix = '',
): Promise<Entry[]> {
  const sides = await Promise.all(trees.map((tree) => tree ?? makeTree(repository)));
  const compare = [...listChanges, ...sides];
  const raw = asText(await gitBytes(repository.both, compare));
  const own: Entry[] = [];
  const nested: Entry[][] = [];
  for (const entry of entriesIn(repository, raw, prefix)) {
    const { file, ids } = entry;
    if (isMovedLink(entry)) {
      const stamped = ids.map((id) => id && stampReasonOf(id)).findLast(Boolean);
      const folder = join(repository.root, file.path.slice(prefix.length));
      const inner =
        !stamped &&
        existsSync(join(folder, '.git')) &&
        (await openRepository(kit, folder, true)
          .then((it) => listEntries(kit, it, ids, `${file.path}/`))
          .catch(() => undefined));
      if (inner) {
        nested.push(inner);
        continue;
      }
      file.unread = stamped || 'another repository';
    }
    own.push(entry);
  }
  await measure(repository, own);
  return [own, ...nested].flat();
}

/**
 * Git compares two flat trees that hold only these files, each named by its place in the list. So
 * one call reads them all, and no name has to pass through a command line or a patch's quoting.
 */
async function readHunks(repository: Repository, entries: Entry[], context: number) {
  const side = (n: 0 | 1) =>
    entries.map(({ ids }, place) => (ids[n] ? `100644 blob ${ids[n]}\t${place}\n` : '')).join('');
  const trees = await Promise.all([makeTree(repository, side(0)), makeTree(repository, side(1))]);
  const compare = ['diff-tree', '-p', '--no-renames', `-U${context}`, ...trees];
  for (const patch of parsePatch(asText(await gitBytes(repository.both, compare)))) {
    const file = entries[Number(pathsIn(patch).path)]?.file;
    if (file && patch.isBinary) file.unread = 'binary';
    else if (file) file.hunks = patch.hunks;
  }
}

async function readSides({ both }: Repository, entries: Entry[]) {
  const asked = entries.flatMap(({ ids }) => ids.filter(Boolean)).join('\n');
  const answer = await gitBytes(both, ['cat-file', '--batch'], `${asked}\n`);
  let at = 0;
  function nextBlob(): string {
    const start = answer.indexOf('\n', at) + 1;
    const size = Number(answer.slice(at, start).split(' ')[2]);
    at = start + size + 1;
    return asText(answer.slice(start, start + size));
  }
  for (const { file, ids } of entries)
    file.sides = [ids[0] ? nextBlob() : '', ids[1] ? nextBlob() : ''];
}

type Comparison = { from?: Snapshot; to: Snapshot; context: number };

async function readEntries(settings: Settings, listed: Entry[], context: number): Promise<Change> {
  const entries = byImportance(listed);
  const files = entries.map(({ file }) => file);
  for (const file of files) if (file.unread && hasBinaryName(file.path)) file.unread = 'binary';
  withholdDenied(settings, files);

  const room = { ...limits };
  const toRead = entries.filter(({ file, bytes }) => {
    if (file.unread || bytes === 0) return false;
    room.bytes -= bytes;
    if (room.files-- < 1 || room.bytes < 0) file.unread = 'no room';
    return !file.unread;
  });
  for (const repository of new Set(toRead.map((entry) => entry.repository))) {
    const own = toRead.filter((entry) => entry.repository === repository);
    await Promise.all([readHunks(repository, own, context), readSides(repository, own)]);
  }
  return { files };
}

async function readChange(kit: Kit, settings: Settings, { from, to, context }: Comparison) {
  const top = await openRepository(kit, to.root);
  return readEntries(settings, await listEntries(kit, top, [from?.tree, to.tree]), context);
}

/**
 * The change that each commit makes, by its full id, in as few processes as one change takes. They
 * share the limits of one, and a commit that git lacks is left out.
 */
export async function changesOfCommits(kit: Kit, settings: Settings, commits: string[]) {
  const top = await openRepository(kit, kit.cwd);
  const command = [...listChanges, '--stdin', '--always', '--root'];
  const raw = asText(await gitBytes(top.both, command, `${commits.join('\n')}\n`));
  const listed = [...raw.matchAll(new RegExp(`(\\w+)\\0((?:${rawLine.source})*)`, 'gy'))].map(
    ([, commit = '', lines = '']) => ({ commit, entries: entriesIn(top, lines) }),
  );
  const all = listed.flatMap(({ entries }) => entries);
  for (const { file } of all.filter(isMovedLink)) file.unread = 'another repository';
  await measure(top, all);
  await readEntries(settings, all, 3);
  return new Map<string, Change>(
    listed.map(({ commit, entries }) => [
      commit,
      { files: byImportance(entries).map((it) => it.file) },
    ]),
  );
}

/** Committed or not, and inside nested repositories too. Without `from`, every file is new. */
export async function changeBetween(
  kit: Kit,
  settings: Settings,
  from: Snapshot | undefined,
  to: Snapshot,
  { context = 3 }: { context?: number } = {},
): Promise<Change> {
  if (from?.tree === to.tree) return { files: [] };
  const read = () => readChange(kit, settings, { from, to, context });
  const first = read();
  // A damaged copy in the kit's store makes git fail, or makes a file look unreadable.
  const mayBeDamaged = await first.then(
    ({ files }) =>
      files.some(({ unread }) => unread === 'unreadable' || unread === 'another repository'),
    () => !kit.signal.aborted,
  );
  return mayBeDamaged && (await repairStore({ ...kit, cwd: to.root }, settings)) ? read() : first;
}

/** The change between two commits, by any names that git knows, and the files as it leaves them. */
export async function changeBetweenCommits(
  kit: Kit,
  settings: Settings,
  range: { from: string; to: string; context?: number },
): Promise<{ change: Change; after: Snapshot }> {
  const before = await commitSnapshot(kit, range.from);
  const after = await commitSnapshot(kit, range.to);
  if (before && after)
    return { change: await changeBetween(kit, settings, before, after, range), after };
  const message = `Git knows no commit ${oneLine(before ? range.to : range.from, 200)} here.`;
  throw badInput('unknown_ref', message, 'Check the name with `git log --all`.');
}

function pathsIn({ oldFileName = '', newFileName = '', isCreate, isDelete }: StructuredPatch) {
  const before = isCreate || oldFileName === '/dev/null' ? undefined : oldFileName;
  const after = isDelete || newFileName === '/dev/null' ? undefined : newFileName;
  // `git diff` starts the two sides with a/ and b/, or with other letters if it is told to.
  const hasPrefixes = /^[a-z]\//.test(after ?? before ?? '') && before?.[0] !== after?.[0];
  const bare = (name: string) => (hasPrefixes ? name.slice(2) : name);
  return { path: bare(after ?? before ?? ''), oldPath: before && bare(before), isGone: !after };
}

function fileIn(patch: StructuredPatch): ChangedFile {
  const { path, oldPath, isGone } = pathsIn(patch);
  const isNew = !oldPath || patch.isCopy;
  const status = isGone ? 'deleted' : isNew ? 'added' : patch.isRename ? 'renamed' : 'modified';
  const { oldMode, newMode: mode } = patch;
  const moved = oldPath !== path && { oldPath };
  const file: ChangedFile = { path, status, ...moved, oldMode, mode, hunks: patch.hunks };
  if (patch.isBinary) return { ...file, hunks: [], unread: 'binary' };
  const isLink = file.hunks[0]?.lines.every((line) => /^[+-]Subproject commit /.test(line));
  return isLink ? { ...file, hunks: [], unread: 'another repository' } : file;
}

/** `diff -r` starts each side with its own folder, which is no part of the project's paths. */
function pathInBoth({ path, oldPath = path, status }: ChangedFile): string {
  if (status !== 'modified') return path;
  const [before, after] = [oldPath.split('/'), path.split('/')];
  const last = after.findLastIndex((name, at) => name !== before.at(at - after.length));
  return after.slice(last + 1).join('/');
}

/** Changes that a patch tells of in one line between two files, where the parser skips it. */
function onlyNamedIn(text: string, read: ChangedFile[]): ChangedFile[] {
  const lines = [
    [/^Binary files .* and (?!\/dev\/null |"b\/)(.+) differ$/gm, 'binary'],
    [/^Only in (.+?)\/?: (.+)$/gm, 'unreadable'],
    [/^\* Unmerged path (.+)$/gm, 'unreadable'],
    [
      /^Submodule (.+) (?:[\da-f]{7,}\.{2,3}[\da-f]{7,}|contains \w+ content$)/gm,
      'another repository',
    ],
  ] as const;
  const known = new Set(read.flatMap(({ path }) => [path, `b/${path}`]));
  return lines.flatMap(([pattern, unread]) =>
    [...text.matchAll(pattern)]
      .map(([, ...parts]) => parts.join('/'))
      .filter((path) => path && !known.has(path))
      .map((path): ChangedFile => ({ path, status: 'modified', hunks: [], unread })),
  );
}

/** The change in the output of `git diff`, `git format-patch` or `diff -u`. */
export function readPatch(settings: Settings, text: string): Change {
  const refusal = (why: string, remedy = 'Pass the whole output of `git diff`, without colour.') =>
    badInput('bad_patch', `The patch ${why}`, remedy);
  if (text.length > maxPatchBytes) {
    throw refusal(`is longer than ${formatCount(maxPatchBytes)} characters.`);
  }
  // The parser would skip every hunk of such a diff, and find nothing changed.
  if (/^@{3,} -\d/m.test(text)) {
    throw refusal(
      'is the combined diff of a merge, which cannot be read.',
      'Compare with one side, as `git diff HEAD` and `git show --first-parent` do.',
    );
  }
  let patches: StructuredPatch[];
  try {
    // The parser knows only git's shorter way to say that a file is binary.
    const marked = text.replace(/^GIT binary patch$/gm, 'Binary files differ');
    patches = parsePatch(marked.replaceAll('\r\n', '\n'));
  } catch (error) {
    throw refusal(`cannot be read: ${oneLine(messageOf(error), 200)}`);
  }
  const files = patches.filter((it) => it.newFileName || it.hunks.length > 0).map(fileIn);
  if (text.trim() && (files.length === 0 || files.some(({ path }) => !path))) {
    throw refusal('does not name the files that it changes.');
  }
  files.push(...onlyNamedIn(text, files));
  const isDenied = deniedMatcher(settings);
  for (const file of files) {
    const path = pathInBoth(file);
    if (!isDenied(path)) continue;
    file.path = path;
    file.oldPath = undefined;
  }
  withholdDenied(settings, files);
  const sized = files.map((file) => ({ file, bytes: file.hunks.flatMap((it) => it.lines).length }));
  return { files: byImportance(sized).map(({ file }) => file) };
}
