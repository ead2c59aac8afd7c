// Finds cases in the repository's history, which it only reads.
import { badInput, plural } from '@advisor-kit/core';
import type { Settings } from '@advisor-kit/core/settings';
import { contextLines } from '../review/subject.js';
import { digest } from '../system/files.js';
import { asText, type GitContext, gitAnswer, gitBytes, runGit } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { changeBetweenCommits, readPatch } from '../workspace/change.js';
import { type ChangedFile, linesOf, type Snapshot } from '../workspace/changed-files.js';
import { deniedMatcher } from '../workspace/files.js';
import {
  isShallow,
  openRepository,
  requireRepository,
  withOpenRepositories,
} from '../workspace/snapshot.js';
import {
  type Case,
  type CodeLocation,
  changedCodeIn,
  codeLines,
  isCosmetic,
  isSource,
  maxCaseLines,
  namesFix,
  slack,
  statesVersion,
  withoutRemovedComments,
} from './cases.js';

/** A case with what the advisor is shown: the change, and the files as it leaves them. */
export interface BuiltCase extends Case {
  files: ChangedFile[];
  after: Snapshot;
}

interface Commit {
  id: string;
  parent: string;
  subject: string;
  /** Its source files. */
  paths: string[];
}

interface History {
  kit: Kit;
  settings: Settings;
  git: GitContext;
  /** Newest first, without merges and without those that change no source. */
  commits: Map<string, Commit>;
  /** Blame stops here. */
  oldest: string;
  /** The first name of each file that has been renamed. Blame follows a file through those. */
  firstNames: Map<string, string>;
}

/** The newest commits that are read. */
const maxCommits = 1000;
/** A larger fix does more than repair, and is no case. A commit of more files is not even traced. */
const limits = { fixLines: 30, fixFiles: 3, tracedFiles: 30 };
/** With fewer faulty or fewer sound cases than this, a rate says nothing. */
const fewestCases = 3;

const sizeOf = (files: ChangedFile[]) =>
  files.flatMap((file) => [...linesOf(file, '+'), ...linesOf(file, '-')]).length;

async function readHistory(kit: Kit, settings: Settings): Promise<History> {
  const { theirs: git } = await openRepository(kit, requireRepository(kit));
  const walk = ['rev-list', '--no-merges', `-${maxCommits}`, 'HEAD', '--'];
  const ids = (await gitAnswer(git, walk)) ?? '';
  const list = async (...how: string[]) =>
    asText(await gitBytes(git, ['diff-tree', '--stdin', '-r', '-z', ...how], `${ids}\n`));
  const [listing, renames] = await Promise.all([
    list('--name-only', '--format=%x01%H %P %s'),
    list('--name-status', '--no-commit-id', '-M', '--diff-filter=R'),
  ]);
  const firstNames = new Map<string, string>();
  for (const [, from = '', to = ''] of [...renames.matchAll(/R\d+\0(.+?)\0(.+?)\0/gs)].reverse()) {
    // A name that is used again joins the two files, which only costs a few more traces.
    const [first, other] = [firstNames.get(from) ?? from, firstNames.get(to) ?? to];
    for (const [name, its] of firstNames) if (its === other) firstNames.set(name, first);
    firstNames.set(to, first).set(other, first);
  }
  const isDenied = deniedMatcher(settings);
  const commits = new Map<string, Commit>();
  for (const entry of listing.split('\x01')) {
    const [head = '', ...names] = entry.split(/\0\n?/);
    const [, id, parent, subject = ''] = /^(\w+) (\w+) (.*)/.exec(head) ?? [];
    const paths = names.filter((path) => isSource(path) && !isDenied(path));
    if (id && parent && paths.length > 0) commits.set(id, { id, parent, subject, paths });
  }
  return { kit, settings, git, commits, firstNames, oldest: ids.split('\n').at(-1) ?? '' };
}

async function sidesOf({ git }: History, from: string, to: string, file: ChangedFile) {
  const read = async (commit: string, path: string) => {
    const blob = await runGit(git, ['cat-file', 'blob', `${commit}:${path}`]);
    return codeLines(path, blob.ok ? String(blob.stdout) : '');
  };
  const [before, after] = await Promise.all([
    read(from, file.oldPath ?? file.path),
    read(to, file.path),
  ]);
  return { before, after };
}

type Origin = CodeLocation & { commit: string };

/** Who wrote each line that the fix changed or stands beside, by its number before the fix. */
async function blame({ git, oldest }: History, fix: Commit, file: ChangedFile) {
  const origins = new Map<number, Origin>();
  const hunks = file.hunks.filter(({ oldLines }) => oldLines > 0);
  if (hunks.length === 0 || fix.id === oldest) return origins;
  const ranges = hunks.map(({ oldStart, oldLines }) => `-L${oldStart},+${oldLines}`);
  const how = ['blame', '--line-porcelain', '--no-textconv', '-w', '-M', ...ranges];
  const where = [`${oldest}..${fix.parent}`, '--', file.oldPath ?? file.path];
  const answer = asText(await gitBytes(git, [...how, ...where]));
  const entry = /^(\w{40,}) (\d+) (\d+).*\n(?:[^\t].*\n)*?filename (.*)\n\t/gm;
  for (const [, commit = '', line, at, name = ''] of answer.matchAll(entry)) {
    origins.set(Number(at), { commit, file: name, line: Number(line) });
  }
  return origins;
}

type Candidate = Omit<Case, 'size'>;

async function filesOf({ git, settings }: History, fix: Commit): Promise<ChangedFile[]> {
  const compare = ['diff-tree', '-p', '-M', `-U${slack}`, fix.parent, fix.id, '--'];
  return readPatch(settings, asText(await gitBytes(git, [...compare, ...fix.paths]))).files;
}

const isTraceable = ({ subject, paths }: Commit) =>
  namesFix(subject) && paths.length <= limits.tracedFiles;

/** The unlabelled case of a commit, unless a later fix changed its lines or those beside them. */
async function soundCases(history: History, commit: Commit): Promise<Candidate[]> {
  if (commit.paths.length > limits.tracedFiles) return [];
  const firstName = (path: string) => history.firstNames.get(path) ?? path;
  const own = new Set(commit.paths.map(firstName));
  const isOwn = (path: string) => own.has(firstName(path));
  const commits = [...history.commits.values()];
  for (const fix of commits.slice(0, commits.indexOf(commit)).reverse()) {
    if (!fix.paths.some(isOwn) || !isTraceable(fix)) continue;
    for (const file of (await filesOf(history, fix)).filter(({ path }) => isOwn(path))) {
      const origins = await blame(history, fix, file);
      if ([...origins.values()].some((it) => it.commit === commit.id)) return [];
    }
  }
  return [{ kind: 'sound', commit: commit.id, faults: [] }];
}

/** The cases that a fix allows, if it is small. */
async function faultyCases(history: History, fix: Commit): Promise<Candidate[]> {
  const files = await filesOf(history, fix);
  if (files.length > limits.fixFiles || sizeOf(files) > limits.fixLines) return [];
  const touched: string[] = [];
  const blamed: (Origin | undefined)[] = [];
  for (const file of files) {
    const origins = await blame(history, fix, file);
    touched.push(...[...origins.values()].map(({ commit }) => commit));
    const sides = await sidesOf(history, fix.parent, fix.id, file);
    const removed = file.hunks
      .flatMap((it) => changedCodeIn(it, sides))
      .filter((it) => it.sign === '-');
    blamed.push(...removed.map(({ before }) => origins.get(before)));
  }

  const lines = files.flatMap(({ hunks }) => hunks.flatMap((it) => it.lines));
  const repair = {
    commit: fix.id,
    subject: fix.subject,
    lines: lines.filter((it) => /^[+-]/.test(it)),
  };
  const options: Candidate[] = [{ kind: 'reversed', commit: fix.id, fix: repair, faults: [] }];
  // Where the lines come from several commits, nothing says which of them was at fault.
  const [first] = blamed;
  const origin = history.commits.get(first?.commit ?? '');
  const isSole = blamed.every((it) => it?.commit === origin?.id);
  // A later edit beside the lines may be what made them wrong.
  const isLatest = [...history.commits.keys()].find((id) => touched.includes(id)) === origin?.id;
  if (origin && isSole && isLatest && !isCosmetic(origin.subject)) {
    const faults = blamed.flatMap((it) => (it ? { file: it.file, line: it.line } : []));
    options.unshift({ kind: 'introduced', commit: origin.id, fix: repair, faults });
  }
  return options;
}

/** Undefined for a change that is too large, changes no code, or cannot be shown whole. */
async function build(history: History, candidate: Candidate): Promise<BuiltCase | undefined> {
  const { kit, settings } = history;
  const { id, parent, paths } = history.commits.get(candidate.commit) as Commit;
  if (paths.length > limits.tracedFiles) return undefined;
  const isReversed = candidate.kind === 'reversed';
  const [from, to] = isReversed ? [id, parent] : [parent, id];
  const range = { from, to, context: contextLines };
  const { change, after } = await changeBetweenCommits(kit, settings, range);
  const source = change.files.filter(({ path }) => paths.includes(path));
  if (source.some(({ unread }) => unread) || sizeOf(source) > maxCaseLines) return undefined;

  const files: ChangedFile[] = [];
  const code: CodeLocation[] = [];
  for (const file of source) {
    const [oldText = '', newText = ''] = file.sides ?? [];
    const sides = {
      before: codeLines(file.oldPath ?? file.path, oldText),
      after: codeLines(file.path, newText),
    };
    const lines = file.hunks.flatMap((hunk) => changedCodeIn(hunk, sides));
    const logic = lines.filter(({ text }) => !statesVersion(text));
    code.push(...logic.map((line) => ({ file: file.path, line: line.after })));
    if (!isReversed) files.push(file);
    else if (lines.length > 0) files.push(withoutRemovedComments(file, sides));
  }
  const isChanged = ({ file, line }: CodeLocation) =>
    code.some((it) => it.file === file && it.line === line);
  const places = isReversed ? code : candidate.faults.filter(isChanged);
  const faults = [...new Map(places.map((it) => [`${it.line} ${it.file}`, it])).values()];
  if ((candidate.kind === 'sound' ? code : faults).length === 0) return undefined;
  return { ...candidate, faults, size: sizeOf(files), files, after };
}

/**
 * The first `count` cases that can be built, one from each commit's options, and no commit twice.
 * Blame is slow, so a commit's options are found only when its turn comes.
 */
async function take(
  history: History,
  commits: Commit[],
  count: number,
  optionsOf: typeof soundCases,
) {
  const cases: BuiltCase[] = [];
  for (const commit of commits) {
    if (cases.length >= count) break;
    for (const option of await optionsOf(history, commit)) {
      const isTaken = cases.some((it) => it.commit === option.commit);
      const built = isTaken ? undefined : await build(history, option);
      if (!built) continue;
      cases.push(built);
      break;
    }
  }
  return cases;
}

/** Half are faulty. A seed gives the same cases each time, and a larger count only adds to them. */
export async function findCases(kit: Kit, settings: Settings, count: number, seed: number) {
  kit.progress('Reading the history');
  const history = await readHistory(withOpenRepositories(kit), settings);
  const commits = [...history.commits.values()];
  const shuffled = (list: Commit[]) =>
    list
      .map((commit) => ({ commit, key: digest(`${seed} ${commit.id}`) }))
      .sort((a, b) => (a.key < b.key ? -1 : 1))
      .map(({ commit }) => commit);

  const repairs = shuffled(commits.filter((it) => isTraceable(it) && !isCosmetic(it.subject)));
  // The newest commits have had the least time to be fixed, so they are taken last.
  const recent = Math.floor(commits.length / 10);
  const ordinary = [
    ...shuffled(commits.slice(recent)),
    ...shuffled(commits.slice(0, recent)),
  ].filter(({ subject }) => !namesFix(subject) && !isCosmetic(subject));

  kit.progress('Building the cases');
  const half = Math.floor(count / 2);
  const [faulty, sound] = await Promise.all([
    take(history, repairs, count - half, faultyCases),
    take(history, ordinary, half, soundCases),
  ]);
  const fewest = Math.min(fewestCases, half);
  if (faulty.length >= fewest && sound.length >= fewest) {
    // In turns, so that a run that stops early has some of each.
    const turns = Array.from({ length: count - half }, (_, at) => [faulty[at], sound[at]]);
    return turns.flat().filter((it) => it !== undefined);
  }
  throw badInput(
    'too_little_history',
    `There is too little history: ${plural(commits.length, 'commit')} of source gave ${faulty.length} faulty and ${plural(sound.length, 'unlabelled case')}, and it takes ${fewest} of each.`,
    (await isShallow(kit))
      ? 'This is a shallow clone. Run `git fetch --unshallow`.'
      : `A faulty case needs a commit of at most ${limits.fixLines} lines of source whose subject says "fix" or "bug". Try a repository with more of those.`,
  );
}
