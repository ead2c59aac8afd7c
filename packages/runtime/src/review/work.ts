// What is sent for review: one turn or the working diff, redacted and bounded.
import { lstat } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { keepEnds } from '@advisor-kit/core';
import { evidenceRules } from '@advisor-kit/core/evidence';
import {
  callsThatFit,
  describeTurn,
  reviewRules,
  type TurnContent,
  type Work,
} from '@advisor-kit/core/review';
import type { Settings } from '@advisor-kit/core/settings';
import { deniedMatcher } from '../evidence/denied-paths.js';
import { collectDiff, describeDiff } from '../evidence/diff.js';
import { git } from '../evidence/git.js';
import type { Kit } from '../kit.js';
import { projectRoot } from '../project.js';
import { redact } from '../redaction/index.js';
import { digest } from '../store/files.js';

const limits = reviewRules.limits.turn;
const withheld = '(Withheld: this call touches a denied path.)';
const pathArgument = /"(?:file_?path|path|notebook_path)"\s*:\s*"([^"]{1,500})"/i;
const command = /"(?:command|cmd)"\s*:\s*"((?:[^"\\]|\\.){1,2000})/;

// Cutting first could split a secret, so the first cut leaves a margin that the last one removes.
const cutMargin = 20_000;

export async function turnWork(kit: Kit, settings: Settings, turn: TurnContent): Promise<Work> {
  const clean = (text: string, limit: number) => redact(kit, keepEnds(text, limit + cutMargin));
  const matches = deniedMatcher(settings);
  const isDenied = (path?: string) =>
    Boolean(path) &&
    matches(
      relative(projectRoot(kit.cwd), resolve(kit.cwd, path ?? '')).replace(/^(\.\.[\\/])+/, ''),
    );

  const toolCalls = [];
  for (const call of callsThatFit(turn.toolCalls)) {
    const path = pathArgument.exec(call.input)?.[1];
    const words = command.exec(call.input)?.[1]?.split(/[\s'"\\;|&<>()]+/) ?? [];
    const onDeniedFile = isDenied(path);
    toolCalls.push({
      ...call,
      input: await clean(onDeniedFile ? `${path} ${withheld}` : call.input, limits.toolInput),
      result:
        onDeniedFile || words.some(isDenied)
          ? withheld
          : await clean(call.result, limits.toolResult),
    });
  }
  const prompt = await clean(turn.prompt, limits.message);
  const reply = await clean(turn.reply, limits.message);
  return describeTurn({ prompt, reply, toolCalls }, turn.toolCalls.length);
}

/** No review could read these, so they do not make one partial. */
const neverReviewed = ['binary', 'denied path'];

export async function diffWork(kit: Kit, settings: Settings) {
  const diff = await collectDiff(kit, settings);
  const gaps = diff.omitted.filter(({ reason }) => !neverReviewed.includes(reason));
  const work: Work = {
    text: `Review the worker's uncommitted changes.\n\n${describeDiff(diff)}`,
    gaps:
      gaps.length > 0
        ? [`all or part of ${gaps.length} of ${diff.paths.length} changed files`]
        : [],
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
