import { lstat, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { badInput, failed, fenced, keepEnds, oneLine } from '@advisor-kit/core';
import {
  describeOmissions,
  diffRank,
  evidenceRules,
  type Omission,
} from '@advisor-kit/core/evidence';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../platform/kit.js';
import { projectRoot } from '../platform/project.js';
import { redact } from '../platform/redaction/index.js';
import { decodeText } from '../platform/store/files.js';
import { deniedMatcher } from './denied-paths.js';
import { git } from './git.js';

export interface WorkingDiff {
  /** The commit that the diff is against; null before the first one. */
  base: string | null;
  /** Every changed path, sent or not. */
  paths: string[];
  /** Redacted. */
  patch: string;
  omitted: Omission[];
}

interface Change {
  path: string;
  untracked: boolean;
}

type Patch = { text: string } | { reason: string };

const limits = evidenceRules.diff;
const patchFlags = ['--no-ext-diff', '--no-textconv', '--no-color', '--no-renames'];

async function listChanges(kit: Kit): Promise<Change[]> {
  const status = await git(kit, ['status', '--porcelain', '-z', '--no-renames', '-uall']);
  if (!status.ok) {
    const problem = /not a git repository/i.test(status.stderr) ? badInput : failed;
    throw problem(
      'no_diff',
      `The diff of ${kit.cwd} cannot be read: ${status.stderr}`,
      'Run this inside a git repository, or leave out --diff.',
    );
  }
  return String(status.stdout)
    .split('\0')
    .filter(Boolean)
    .map((entry) => ({ path: entry.slice(3), untracked: entry.startsWith('??') }));
}

/** Source before data, and tracked or small files before the bulk of a generated folder. */
async function inOrderOfWorth(root: string, changes: Change[]): Promise<Change[]> {
  const byRank = (a: Change, b: Change) =>
    diffRank(a.path) - diffRank(b.path) || Number(a.untracked) - Number(b.untracked);
  const ranked = changes.toSorted(byRank);
  const sized = await Promise.all(
    ranked.slice(0, limits.files * 10).map(async (change) => {
      const info = await lstat(join(root, change.path)).catch(() => undefined);
      return { ...change, size: info?.size ?? 0 };
    }),
  );
  return [...sized.sort((a, b) => byRank(a, b) || a.size - b.size), ...ranked.slice(sized.length)];
}

async function newFilePatch(root: string, path: string): Promise<Patch> {
  const file = join(root, path);
  const header = `new file ${JSON.stringify(path)}`;
  try {
    const info = await lstat(file);
    if (info.isSymbolicLink()) return { text: `${header}, a link to ${await readlink(file)}\n` };
    if (info.isDirectory()) return { reason: 'another repository' };
    if (!info.isFile()) return { reason: 'not a regular file' };
    if (info.size > limits.readBytes) return { reason: 'too large' };
    const text = decodeText(await readFile(file));
    return text.includes('\0') ? { reason: 'binary' } : { text: `${header}\n${text}\n` };
  } catch {
    return { reason: 'unreadable' };
  }
}

async function trackedPatch(kit: Kit, base: string, path: string): Promise<Patch> {
  const diff = await git(kit, ['diff', ...patchFlags, base, '--', path], limits.readBytes);
  if (!diff.ok) return { reason: diff.tooLarge ? 'too large' : 'unreadable' };
  const text = decodeText(diff.stdout);
  if (text === '' && path.includes('\ufffd')) return { reason: 'unreadable' };
  return /^Binary files /m.test(text) || text.includes('\0') ? { reason: 'binary' } : { text };
}

/** The work tree against HEAD, untracked files included, in at most `maxLength` characters. */
export async function collectDiff(
  kit: Kit,
  settings: Settings,
  maxLength = limits.total,
): Promise<WorkingDiff> {
  const root = projectRoot(kit.cwd);
  const changes = await inOrderOfWorth(root, await listChanges(kit));
  const head = await git(kit, ['rev-parse', '--verify', '--quiet', 'HEAD']);
  const base = head.ok ? String(head.stdout).trim() : null;
  const isDenied = deniedMatcher(settings);
  const omitted: Omission[] = [];
  let patch = '';

  async function add({ path, untracked }: Change): Promise<string | undefined> {
    const read =
      untracked || !base ? await newFilePatch(root, path) : await trackedPatch(kit, base, path);
    if ('reason' in read) return read.reason;
    if (patch.length + Math.min(read.text.length, limits.perFile) > maxLength) return 'no room';
    const whole = await redact(kit, read.text);
    patch += keepEnds(whole, Math.min(limits.perFile, maxLength - patch.length));
    return patch.endsWith(whole) ? undefined : 'its middle, for length';
  }

  for (const [index, change] of changes.entries()) {
    kit.signal.throwIfAborted();
    const unread = isDenied(change.path) ? 'denied path' : index >= limits.files && 'no room';
    const reason = unread || (await add(change));
    if (reason) omitted.push({ path: change.path, reason });
  }
  return { base, paths: changes.map(({ path }) => path), patch, omitted };
}

/** The diff as the advisor reads it. */
export function describeDiff({ base, patch, omitted }: WorkingDiff): string {
  const against = base ? `commit ${oneLine(base.slice(0, 12))}` : 'an empty repository';
  const body = patch ? `\n${fenced(patch)}` : ` ${omitted.length > 0 ? 'none shown' : 'none'}.`;
  return [`Uncommitted changes, against ${against}:${body}`]
    .concat(omitted.length > 0 ? describeOmissions(omitted) : [])
    .join('\n\n');
}
