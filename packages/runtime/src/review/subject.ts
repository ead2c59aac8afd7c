// What a review on request is about: uncommitted work, the index, commits or a patch.
import { badInput, fenced, keepEnds, oneLine, plural } from '@advisor-kit/core';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import { decodeLossily, readStdin, readUserBytes } from '../system/files.js';
import { gitAnswer, gitBytes } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { redact } from '../system/redaction.js';
import { changeBetween, maxPatchBytes, readPatch } from '../workspace/change.js';
import type { Change, Snapshot } from '../workspace/changed-files.js';
import { resolveFileArgument } from '../workspace/files.js';
import { showChange, uncommittedHeading } from '../workspace/show-change.js';
import {
  commitSnapshot,
  isShallow,
  mergeBaseSnapshot,
  requireRepository,
  stagedSnapshot,
  takeSnapshot,
} from '../workspace/snapshot.js';

/** At most one of these, but `head` may join `base`. With none, the uncommitted work is meant. */
export interface Source {
  staged?: boolean;
  base?: string;
  /** Without `base`, the commits up to this one that no remote has. */
  head?: string;
  commit?: string;
  /** A file, or `-` for standard input. */
  patch?: string;
  /** The uncommitted work if there is any to review, else the branch against the default branch. */
  orBranch?: boolean;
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

interface Range {
  from?: Snapshot;
  to: Snapshot;
  /** Takes the number of commits, in words. */
  name(count: string): string;
}

async function commits(kit: Kit, settings: Settings, { from, to, name }: Range): Promise<Subject> {
  const range = from ? `${from.commit}..${to.commit}` : `${to.commit}`;
  const log = ['rev-list', '--no-commit-header', '--reverse', '--format=%B', `-${limits.commits}`];
  const count = Number(await askGit(kit, 'rev-list', '--count', range, '--'));
  const messages = (await askGit(kit, ...log, range, '--')) ?? '';
  return {
    title: name(plural(count, 'commit')),
    id: `${from ? `${short(from)}..` : ''}${short(to)}`,
    opening: `${openings.committed}${await intentSection(kit, messages)}\n\nThe change:`,
    change: await changeBetween(kit, settings, from, to, { context: contextLines }),
    before: from,
    after: to,
  };
}

async function oneCommit(kit: Kit, name: string): Promise<Range> {
  const to = await commitNamed(kit, name);
  const from = await commitSnapshot(kit, `${to.commit}^`);
  const raw = await gitBytes(inRepository(kit), ['cat-file', 'commit', `${to.commit}`]);
  if (!from && /^tree \w+\nparent /.test(raw)) throw tooShallow(`the parent of ${short(to)}`);
  return { from, to, name: () => `commit ${short(to)}` };
}

async function branch(kit: Kit, base: string, head = 'HEAD'): Promise<Range> {
  const [other, to] = [await commitNamed(kit, base), await commitNamed(kit, head)];
  const from = await mergeBaseSnapshot(kit, `${other.commit}`, `${to.commit}`);
  const label = (name: string) => oneLine(name.replace(/^([\da-f]{12})[\da-f]{28,}$/, '$1'), 200);
  if (!from) {
    if (await isShallow(kit)) throw tooShallow(`the commit where the work left ${label(base)}`);
    const message = `${label(head)} and ${label(base)} share no history.`;
    throw badInput('no_merge_base', message, 'Name the branch that the work started from.');
  }
  const own =
    (await askGit(kit, 'rev-parse', '--abbrev-ref', '--verify', '--end-of-options', head)) || head;
  return { from, to, name: (count) => `${label(own)} against ${label(base)} (${count})` };
}

async function unpushed(kit: Kit, head: string): Promise<Range> {
  const to = await commitNamed(kit, head);
  const walk = ['rev-list', '--boundary', '--topo-order', `${to.commit}`, '--not', '--remotes'];
  const listed = await gitBytes(inRepository(kit), walk);
  const edges = listed.match(/(?<=^-)\w+/gm) ?? [];
  // After a merge there are several, and the newest leaves the least that is already pushed.
  const newest = edges.length > 0 && (await askGit(kit, 'merge-base', '--independent', ...edges));
  const pushed = newest ? await commitNamed(kit, newest.split('\n')[0] ?? '') : undefined;
  return { from: listed ? pushed : to, to, name: (count) => `${count} that no remote has` };
}

async function defaultBranch(kit: Kit): Promise<string> {
  const named = await askGit(kit, 'symbolic-ref', '--short', 'refs/remotes/origin/HEAD');
  for (const name of [...(named ? [named] : []), ...defaultBranches]) {
    if (await commitSnapshot(kit, name)) return name;
  }
  if (await isShallow(kit)) throw tooShallow('the default branch');
  throw badInput(
    'no_default_branch',
    'Nothing uncommitted needs a review, and there is no default branch to compare with.',
    'Name one with --base, or review one commit with --commit HEAD.',
  );
}

async function uncommitted(kit: Kit, settings: Settings, staged = false) {
  const head = await commitSnapshot(kit, 'HEAD');
  const after = await (staged ? stagedSnapshot(kit) : takeSnapshot(kit, settings));
  return {
    title: staged ? 'the staged changes' : 'the uncommitted changes',
    id: `diff from ${head?.commit ?? 'nothing'}`,
    opening: `${openings[staged ? 'staged' : 'uncommitted']}\n\n${uncommittedHeading(head?.commit)}`,
    change: await changeBetween(kit, settings, head, after, { context: contextLines }),
    before: head,
    after,
  };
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

/** Files that are never read, such as pictures, are not work. One that should have been read is. */
const hasNoWork = async (kit: Kit, change: Change) =>
  change.files.every(({ unread }) => unread) && (await showChange(kit, change)).gaps.length === 0;

export async function readSubject(kit: Kit, settings: Settings, source: Source): Promise<Subject> {
  if (source.patch !== undefined) return patch(kit, settings, source.patch);
  const read = (range: Range) => commits(kit, settings, range);
  if (source.commit !== undefined) return read(await oneCommit(kit, source.commit));
  if (source.base !== undefined) return read(await branch(kit, source.base, source.head));
  if (source.head !== undefined) return read(await unpushed(kit, source.head));
  const work = await uncommitted(kit, settings, source.staged);
  const mayBeBranch = source.orBranch && work.after.commit !== undefined;
  if (!mayBeBranch || !(await hasNoWork(kit, work.change))) return work;
  const base = await defaultBranch(kit);
  const branchWork = await read(await branch(kit, base));
  const untouched = `a checkout with no uncommitted work and no change against ${oneLine(base, 200)}`;
  if (branchWork.change.files.length > 0) return branchWork;
  return work.change.files.length > 0 ? work : { ...branchWork, title: untouched };
}
