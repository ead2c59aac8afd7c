// What is sent for review: one turn or the working diff, redacted and bounded.
import { lstat, open } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { keepEnds, plural } from '@advisor-kit/core';
import { evidenceRules } from '@advisor-kit/core/evidence';
import {
  callsThatFit,
  describeTurn,
  reviewRules,
  type TurnContent,
  type Work,
} from '@advisor-kit/core/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../../platform/kit.js';
import { projectRoot } from '../../platform/project.js';
import { redact } from '../../platform/redaction/index.js';
import { loadUserSettings } from '../../platform/settings/load.js';
import { digest } from '../../platform/store/files.js';
import { deniedMatcher } from '../../workspace/denied-paths.js';
import { collectDiff, describeDiff } from '../../workspace/diff.js';
import { git } from '../../workspace/git.js';

const limits = reviewRules.limits.turn;
const withheld = '(Withheld: this call touches a denied path.)';
const pathArgument = /"(?:file_?path|path|notebook_path)"\s*:\s*"([^"]{1,500})"/i;
const command = /"(?:command|cmd)"\s*:\s*"((?:[^"\\]|\\.){1,2000})/;

// Cutting first could split a secret, so the first cut leaves a margin that the last one removes.
const cutMargin = 20_000;

/** Whether a path, as a tool call names it, is denied. */
function deniedFrom(kit: Kit, settings: Settings) {
  const matches = deniedMatcher(settings);
  const root = projectRoot(kit.cwd);
  return (path: string) =>
    path !== '' && matches(relative(root, resolve(kit.cwd, path)).replace(/^(\.\.[\\/])+/, ''));
}

// The worker can write a project's files, so what they keep from the advisor is a gap.
const hiddenGap = (count: number, noun: string) =>
  count > 0 ? [`${plural(count, noun)}, hidden by the project's own settings`] : [];

export async function turnWork(kit: Kit, settings: Settings, turn: TurnContent): Promise<Work> {
  const clean = (text: string, limit: number) => redact(kit, keepEnds(text, limit + cutMargin));
  const isDenied = deniedFrom(kit, settings);
  const userDenies = deniedFrom(kit, await loadUserSettings(kit));

  const toolCalls = [];
  let hidden = 0;
  for (const call of callsThatFit(turn.toolCalls)) {
    const path = pathArgument.exec(call.input)?.[1] ?? '';
    const words = command.exec(call.input)?.[1]?.split(/[\s'"\\;|&<>()]+/) ?? [];
    const denied = [path, ...words].filter(isDenied);
    if (!denied.every(userDenies)) hidden++;
    toolCalls.push({
      ...call,
      input: await clean(isDenied(path) ? `${path} ${withheld}` : call.input, limits.toolInput),
      result: denied.length > 0 ? withheld : await clean(call.result, limits.toolResult),
    });
  }
  const prompt = await clean(turn.prompt, limits.message);
  const reply = await clean(turn.reply, limits.message);
  const { text, gaps } = describeTurn({ prompt, reply, toolCalls }, turn.toolCalls.length);
  const unknown = turn.toolCallsUnknown ? ['its tool calls, which the host did not record'] : [];
  return { text, gaps: [...gaps, ...unknown, ...hiddenGap(hidden, 'tool call')] };
}

/** Git also calls text binary when .gitattributes says so. */
async function startsAsText(path: string): Promise<boolean> {
  if (!(await lstat(path).catch(() => undefined))?.isFile()) return false;
  const file = await open(path);
  const { buffer, bytesRead } = await file.read().finally(() => file.close());
  return bytesRead > 0 && !buffer.subarray(0, bytesRead).includes(0);
}

/** Binary files and the user's denied paths are no gap, since no review could read them. */
export async function diffWork(kit: Kit, settings: Settings) {
  const diff = await collectDiff(kit, settings);
  const userDenies = deniedMatcher(await loadUserSettings(kit));
  let hidden = 0;
  let unread = 0;
  for (const { path, reason } of diff.omitted) {
    if (reason === 'denied path') hidden += Number(!userDenies(path));
    else if (reason !== 'binary') unread++;
    else if (await startsAsText(join(projectRoot(kit.cwd), path))) hidden++;
  }
  const work: Work = {
    text: `Review the worker's uncommitted changes.\n\n${describeDiff(diff)}`,
    gaps: [
      ...(unread > 0 ? [`all or part of ${unread} of ${diff.paths.length} changed files`] : []),
      ...hiddenGap(hidden, 'changed file'),
    ],
  };
  return { work, diff };
}

/** Differs whenever HEAD or an uncommitted file does. Undefined outside git. */
export async function treeFingerprint(kit: Kit) {
  const status = await git(kit, ['status', '--porcelain', '-z', '--no-renames', '-uall']);
  if (!status.ok) return undefined;
  const head = await git(kit, ['rev-parse', '--verify', '--quiet', 'HEAD']);
  const entries = String(status.stdout).split('\0').filter(Boolean);
  const stamps = await Promise.all(
    entries.slice(0, evidenceRules.diff.files * 10).map(async (entry) => {
      const info = await lstat(join(projectRoot(kit.cwd), entry.slice(3))).catch(() => undefined);
      return [info?.size, info?.mtimeMs];
    }),
  );
  const id = digest(JSON.stringify([head.ok && String(head.stdout), entries, stamps]));
  return { id, dirty: entries.length > 0 };
}
