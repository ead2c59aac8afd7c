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
import type { Kit } from '../../platform/kit.js';
import { projectRoot } from '../../platform/project.js';
import { redact } from '../../platform/redaction/index.js';
import { loadUserSettings } from '../../platform/settings/load.js';
import { digest } from '../../platform/store/files.js';
import { deniedMatcher } from '../../workspace/denied-paths.js';
import { git } from '../../workspace/git.js';
import {
  hiddenGap,
  showChange,
  uncommittedChange,
  uncommittedHeading,
} from '../../workspace/show-change.js';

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

export async function diffWork(kit: Kit, settings: Settings) {
  const { base, change } = await uncommittedChange(kit, settings);
  const { text, gaps, patch, omitted } = await showChange(kit, change);
  const work: Work = {
    text: `Review the worker's uncommitted changes.\n\n${uncommittedHeading(base)}\n${text}`,
    gaps,
  };
  return { work, diff: { base, patch, omitted } };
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
