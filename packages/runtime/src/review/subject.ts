// What a review on request is about: uncommitted work, the index, commits or a patch.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { badInput, fenced, isAdvisorError, keepEnds, oneLine, plural } from '@advisor-kit/core';
import { reviewRules } from '@advisor-kit/core/rules/review';
import { plainPatterns } from '@advisor-kit/core/secrets';
import type { Settings } from '@advisor-kit/core/settings';
import ignore from 'ignore';
import { decodeLossily, readStdin, readUserBytes } from '../system/files.js';
import { gitAnswer, gitBytes } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { pathWithin, projectRoot } from '../system/project.js';
import { redact } from '../system/redaction.js';
import { changeBetween, maxPatchBytes, readPatch } from '../workspace/change.js';
import type { Change, Snapshot } from '../workspace/changed-files.js';
import { resolveFileArgument, unlessRefused } from '../workspace/files.js';
import { uncommittedHeading } from '../workspace/show-change.js';
import {
  commitSnapshot,
  isShallow,
  requireRepository,
  stagedSnapshot,
  takeSnapshot,
} from '../workspace/snapshot.js';

/** At most one of these, but `head` or `diff` may join `base`. With none, the uncommitted work is meant. */
export interface Source {
  diff?: boolean;
  staged?: boolean;
  base?: string;
  /** Without `base`, the commits up to this one that no remote has. */
  head?: string;
  commit?: string;
  /** A file, or `-` for standard input. */
  patch?: string;
  /** Commits that the caller has already found. They go before any other source. */
  range?: Range;
  /** The branch against the default branch, with the uncommitted work on top. */
  orBranch?: boolean;
  /** Patterns as in .gitignore: the only files to review, and those to leave out. */
  path?: string[];
  exclude?: string[];
}

export interface Subject {
  /** For the user, as the object of a sentence. */
  title: string;
  /** Names the work in a note's snapshot. */
  id: string;
  /** What the advisor reads before the diff. */
  opening: string;
  change: Change;
  /** The files as the change finds them, and as it leaves them. A patch has neither. */
  before?: Snapshot;
  after?: Snapshot;
  /** The commit that the work is to join, where that has moved on from `before`. */
  base?: Snapshot;
}

const { defaultBranches, openings } = reviewRules.onRequest;
/** The commits whose messages are sent, and the characters of those messages. */
const limits = { commits: 100, intent: 12_000 };
/** Lines shown on each side of a change. */
export const contextLines = 20;

const short = ({ commit }: Snapshot) => commit?.slice(0, 12) ?? '';
const inRepository = (kit: Kit) => ({ ...kit, cwd: requireRepository(kit) });
const askGit = (kit: Kit, ...args: string[]) => gitAnswer(inRepository(kit), args);

const unshallowRemedy =
  'Run `git fetch --unshallow`. In GitHub Actions, give the checkout `fetch-depth: 0`.';
const tooShallow = (missing: string) =>
  badInput('shallow_clone', `This is a shallow clone, and it lacks ${missing}.`, unshallowRemedy);

async function commitNamed(kit: Kit, name: string): Promise<Snapshot> {
  const found = await commitSnapshot(kit, name);
  if (found) return found;
  const shown = oneLine(name, 200);
  const onRemote = await commitSnapshot(kit, `origin/${name}`);
  const shallow = (await isShallow(kit)) ? ` This clone is also shallow. ${unshallowRemedy}` : '';
  const remedy = name.includes('..')
    ? 'For a range A..B, pass --base A --head B.'
    : onRemote
      ? `Only the remote has that branch, so name it origin/${shown}.`
      : 'Check the name with `git branch --all`, or fetch it with `git fetch origin NAME:NAME`.';
  throw badInput('unknown_ref', `Git knows no commit ${shown} here.`, remedy + shallow);
}

async function intentSection(kit: Kit, messages: string): Promise<string> {
  const text = keepEnds(await redact(kit, messages.trim()), limits.intent);
  return text && `\n\n${openings.intent}\n${fenced(text)}`;
}

export interface Range {
  from?: Snapshot;
  to: Snapshot;
  base?: Snapshot;
  /** Takes the number of commits, in words. */
  name(count: string): string;
}

/** The kit only reads the repository, so it does not let git fetch what a partial clone lacks. */
async function changeOf(kit: Kit, settings: Settings, from: Snapshot | undefined, to: Snapshot) {
  const reading = changeBetween(kit, settings, from, to, { context: contextLines });
  const change = await unlessRefused(reading);
  const isWhole = change?.files.every(({ unread }) => unread !== 'unreadable');
  if (isWhole || !(await askGit(kit, 'config', '--get-regexp', 'promisor|partialclone'))) {
    return reading;
  }
  throw badInput(
    'partial_clone',
    'This is a partial clone, and it lacks the content of some changed files.',
    `Run \`git diff --stat ${from ? `${short(from)} ` : ''}${short(to)}\`, which fetches them. In GitHub Actions, give the checkout no \`filter\`.`,
  );
}

const rangeOf = ({ from, to }: Range) => (from ? `${from.commit}..${to.commit}` : `${to.commit}`);
const countCommits = async (kit: Kit, range: string) =>
  Number(await askGit(kit, 'rev-list', '--count', range, '--'));

/** `work` is the work tree, where that goes on top of the commits. */
async function commits(kit: Kit, settings: Settings, range: Range, work?: Snapshot) {
  const { from, to, base, name } = range;
  const log = ['rev-list', '--no-commit-header', '--reverse', '--format=%B', `-${limits.commits}`];
  const messages = (await askGit(kit, ...log, rangeOf(range), '--')) ?? '';
  const title = name(plural(await countCommits(kit, rangeOf(range)), 'commit'));
  const opening = openings[work ? 'branch' : 'committed'];
  return {
    title: work ? `${title} and the uncommitted changes` : title,
    id: `${from ? `${short(from)}..` : ''}${short(to)}`,
    opening: `${opening}${await intentSection(kit, messages)}\n\nThe change:`,
    change: await changeOf(kit, settings, from, work ?? to),
    before: from,
    after: work ?? to,
    base,
  };
}

/** Of the commits at which work may have started, the one that leaves the fewest, but at least one. */
async function nearestStart(kit: Kit, to: Snapshot, starts: (string | undefined)[]) {
  const counted = [];
  for (const start of new Set(starts)) {
    const count = start && (await countCommits(kit, `${start}..${to.commit}`));
    if (start && count) counted.push({ start, count });
  }
  return counted.sort((a, b) => a.count - b.count)[0]?.start;
}

async function oneCommit(kit: Kit, name: string): Promise<Range> {
  const to = await commitNamed(kit, name);
  const from = await commitSnapshot(kit, `${to.commit}^`);
  const raw = await gitBytes(inRepository(kit), ['cat-file', 'commit', `${to.commit}`]);
  if (!from && /^tree \w+\nparent /.test(raw)) throw tooShallow(`the parent of ${short(to)}`);
  return { from, to, name: () => `commit ${short(to)}` };
}

/** The first of the usual default branches that exists, and its commit. */
async function defaultBranch(kit: Kit) {
  const names = ['origin/HEAD', ...defaultBranches];
  const refs = names.map(
    (name) => `refs/${name.startsWith('origin/') ? 'remotes' : 'heads'}/${name}`,
  );
  const format = '--format=%(refname) %(objectname) %(symref:short)';
  const lines = ((await askGit(kit, 'for-each-ref', format, ...refs)) ?? '').split('\n');
  for (const [at, ref] of refs.entries()) {
    const [, commit, target] = lines.find((line) => line.startsWith(`${ref} `))?.split(' ') ?? [];
    if (commit) return { name: target || `${names[at]}`, commit };
  }
  return undefined;
}

/**
 * Other people's commits come in by a rebase or a merge. Then a local `base` may be behind its remote,
 * and an earlier tip of the same branch, as a pre-push hook names it, behind the default branch.
 */
async function newerBases(kit: Kit, name: string, { commit = '' }: Snapshot): Promise<string[]> {
  const isLocal = await askGit(kit, 'show-ref', '--verify', `refs/heads/${name}`);
  const main = (await defaultBranch(kit))?.commit;
  const isOffMain = main && main !== commit && (await countCommits(kit, `${main}..${commit}`)) > 0;
  return [
    ...(isLocal ? [`${name}@{upstream}`, `origin/${name}`] : []),
    ...(isOffMain ? [main] : []),
  ];
}

async function branch(kit: Kit, name: string, head = 'HEAD'): Promise<Range> {
  const [base, to] = [await commitNamed(kit, name), await commitNamed(kit, head)];
  const forkFrom = (other = '') =>
    askGit(kit, 'merge-base', '--end-of-options', other, `${to.commit}`);
  const fork = await forkFrom(base.commit);
  const label = (it: string) => oneLine(it.replace(/^([\da-f]{12})[\da-f]{28,}$/, '$1'), 200);
  if (!fork) {
    if (await isShallow(kit)) throw tooShallow(`the commit where the work left ${label(name)}`);
    const message = `${label(head)} and ${label(name)} share no history.`;
    throw badInput('no_merge_base', message, 'Name the branch that the work started from.');
  }
  const forks = await Promise.all((await newerBases(kit, name, base)).map(forkFrom));
  const mayBeNearer = fork !== to.commit && forks.some((other) => other && other !== fork);
  const start = (mayBeNearer && (await nearestStart(kit, to, [fork, ...forks]))) || fork;
  const from = await commitNamed(kit, start);
  const own =
    (await askGit(kit, 'rev-parse', '--abbrev-ref', '--verify', '--end-of-options', head)) || head;
  const since = start === fork ? '' : ` since ${short(from)}`;
  return {
    from,
    to,
    base: start === fork ? base : from,
    name: (count) => `${label(own)} against ${label(name)} (${count}${since})`,
  };
}

async function unpushed(kit: Kit, head: string): Promise<Range> {
  const to = await commitNamed(kit, head);
  const walk = ['rev-list', '--boundary', '--topo-order', `${to.commit}`, '--not', '--remotes'];
  const listed = await gitBytes(inRepository(kit), walk);
  const edges = listed.match(/(?<=^-)\w+/gm) ?? [];
  // After a merge there are several, and the nearest leaves the least that is already pushed.
  const newest = edges.length > 0 && (await askGit(kit, 'merge-base', '--independent', ...edges));
  const start = newest && (await nearestStart(kit, to, newest.split('\n')));
  const pushed = start ? await commitNamed(kit, start) : undefined;
  return { from: listed ? pushed : to, to, name: (count) => `${count} that no remote has` };
}

async function uncommitted(
  kit: Kit,
  settings: Settings,
  [head, after]: [Snapshot | undefined, Snapshot],
  kind: 'staged' | 'uncommitted' = 'uncommitted',
): Promise<Subject> {
  return {
    title: `the ${kind} changes`,
    id: `diff from ${head?.commit ?? 'nothing'}`,
    opening: `${openings[kind]}\n\n${uncommittedHeading(head?.commit)}`,
    change: await changeOf(kit, settings, head, after),
    before: head,
    after,
  };
}

/** The staged changes to files that have been edited again. `git commit` would record them. */
async function stagedApart(
  kit: Kit,
  settings: Settings,
  head: Snapshot | undefined,
  work: Snapshot,
) {
  const listed =
    head && (await askGit(kit, 'diff-index', '--cached', '--name-only', `${head.commit}`));
  const staged = listed === '' ? undefined : await unlessRefused(stagedSnapshot(kit));
  if (!staged) return [];
  const edited = (await changeBetween(kit, settings, staged, work)).files;
  const paths = new Set(edited.flatMap(({ path, oldPath = path }) => [path, oldPath]));
  return (await changeOf(kit, settings, head, staged)).files
    .filter(({ path, status, hunks }) => paths.has(path) && (hunks[0] || status === 'deleted'))
    .map((file) => ({ ...file, onlyStaged: true }));
}

/** Where the branch's start cannot be found, uncommitted work is still reviewed. */
async function branchAndWork(kit: Kit, settings: Settings, head: Snapshot, work: Snapshot) {
  const isDirty = work.tree !== head.tree;
  const main = await defaultBranch(kit);
  if (!main && !isDirty) {
    if (await isShallow(kit)) throw tooShallow('the default branch');
    throw badInput(
      'no_default_branch',
      'Nothing uncommitted needs a review, and there is no default branch to compare with.',
      'Name one with --base, or review one commit with --commit HEAD.',
    );
  }
  if (!main) {
    kit.warn(
      'Only the uncommitted changes are reviewed, as there is no default branch. To add your commits, pass --diff --base REF.',
    );
  }
  if (!main || main.commit === head.commit) return undefined;
  const range = await branch(kit, main.name).catch((error: unknown) => {
    if (!isDirty || !isAdvisorError(error)) throw error;
    kit.warn(`Only the uncommitted changes are reviewed. ${error.message}`);
  });
  const hasCommits = range && range.from?.commit !== head.commit;
  return hasCommits ? commits(kit, settings, range, isDirty ? work : undefined) : undefined;
}

async function workTree(
  kit: Kit,
  settings: Settings,
  { orBranch, base }: Source,
): Promise<Subject> {
  requireRepository(kit);
  const work = await takeSnapshot(kit, settings);
  const head = work.commit ? await commitSnapshot(kit, work.commit) : undefined;
  const subject =
    (base && (await commits(kit, settings, await branch(kit, base), work))) ||
    (orBranch && head && (await branchAndWork(kit, settings, head, work))) ||
    (await uncommitted(kit, settings, [head, work]));
  const files = [...subject.change.files, ...(await stagedApart(kit, settings, head, work))];
  const untouched = 'a checkout with no uncommitted work and no change against the default branch';
  const title = orBranch && files.length === 0 ? untouched : subject.title;
  return { ...subject, title, change: { files } };
}

async function patch(kit: Kit, settings: Settings, given: string): Promise<Subject> {
  const bytes = await (given === '-'
    ? readStdin(kit, maxPatchBytes)
    : readUserBytes(await resolveFileArgument(kit, given), maxPatchBytes));
  if (!bytes)
    throw badInput('no_input', 'No patch is piped in.', 'Pipe `git diff` in, or name a file.');
  const text = decodeLossily(bytes);
  const change = readPatch(settings, text);
  // `git format-patch` puts a commit's message between these two lines. Other tools go straight
  // on to a file's heading, and no line of a file may pass as a message.
  const messages = text.match(/(?<=^Subject: )(?:(?!---\s|diff ).*\r?\n){1,200}/gm) ?? [];
  const title = given === '-' ? 'the patch' : oneLine(given, 200);
  const opening = `${openings.patch}${await intentSection(kit, messages.join('\n'))}\n\nThe patch:`;
  return { title, id: title, opening, change };
}

async function wholeSubject(kit: Kit, settings: Settings, source: Source): Promise<Subject> {
  if (source.patch !== undefined) return patch(kit, settings, source.patch);
  const read = (range: Range) => commits(kit, settings, range);
  if (source.range) return read(source.range);
  if (source.commit !== undefined) return read(await oneCommit(kit, source.commit));
  if (source.diff) return workTree(kit, settings, source);
  if (source.base !== undefined) return read(await branch(kit, source.base, source.head));
  if (source.head !== undefined) return read(await unpushed(kit, source.head));
  if (!source.staged) return workTree(kit, settings, source);
  const head = await commitSnapshot(kit, 'HEAD');
  return uncommitted(kit, settings, [head, await stagedSnapshot(kit)], 'staged');
}

/** A shell completes a path from the working folder, so one that exists there means just that. */
function matcherOf(kit: Kit, typed: string[]): (path: string) => boolean {
  const patterns = typed.flatMap((pattern) => {
    const full = resolve(kit.cwd, pattern);
    const path = existsSync(full) ? pathWithin(projectRoot(kit.cwd), full) : undefined;
    if (path === undefined) return plainPatterns([pattern]);
    return path ? `/${path.replace(/[[\]*?\\]/g, '\\$&')}` : '*';
  });
  const list = ignore({ allowRelativePaths: true }).add(patterns);
  return (path) => list.ignores(path);
}

export async function readSubject(kit: Kit, settings: Settings, source: Source): Promise<Subject> {
  const { path: only = [], exclude = [] } = source;
  const subject = await wholeSubject(kit, settings, source);
  if (only.length + exclude.length === 0) return subject;
  const [isWanted, isExcluded] = [matcherOf(kit, only), matcherOf(kit, exclude)];
  // A file that moves counts under both of its names, so that no move takes it out of sight.
  const files = subject.change.files.filter(({ path, oldPath = path }) =>
    [path, oldPath].some((name) => (only.length === 0 || isWanted(name)) && !isExcluded(name)),
  );
  const chosen = `${files.length} of the ${plural(subject.change.files.length, 'changed file')}`;
  return {
    ...subject,
    title: `${subject.title}, narrowed to ${chosen}`,
    opening: `${openings.narrowed} ${subject.opening}`,
    change: { files },
  };
}
