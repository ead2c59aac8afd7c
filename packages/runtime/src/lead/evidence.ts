// What the lead's advisor is shown of the work, beside the worker's own account of it.
import { leadRules } from '@advisor-kit/core/rules/lead';
import { defaultSettings, type Settings } from '@advisor-kit/core/settings';
import type { Turn } from '@advisor-kit/core/turn';
import type { Kit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { changeBetween } from '../workspace/change.js';
import type { Change, Snapshot } from '../workspace/changed-files.js';
import { folderOf, followWorker, progressSince } from '../workspace/follow.js';
import { showChange } from '../workspace/show-change.js';
import { commitSnapshot, isInRepository } from '../workspace/snapshot.js';
import { describeInstructions } from '../workspace/surroundings.js';
import { cleanText, cleanToolCalls } from '../workspace/tool-calls.js';
import type { LeadEvidence } from './prompt.js';
import type { Lead } from './state.js';

const { window } = leadRules;

const placeOf = ({ cwd, place }: Lead) =>
  place?.start === cwd ? place : { start: cwd, folder: cwd };

/** Where the checks run and the advisor looks: the lead's folder, in the worker's worktree. */
export const workFolder = (lead: Lead): string => folderOf(placeOf(lead));

/** The part of a turn that is stored and shown to the advisor, and where it left the worker. */
export async function cleanTurn(caller: Kit, lead: Lead | undefined, turn: Turn) {
  const place = lead && followWorker(placeOf(lead), turn);
  const kit = { ...caller, cwd: place?.folder ?? caller.cwd, warn() {} };
  // Settings that cannot be read may deny anything. The next step waits, and says why.
  const denyAll = { ...defaultSettings, denyPaths: ['*'] };
  const settings = lead && (await loadSettings({ ...kit, cwd: lead.cwd }).catch(() => denyAll));
  const calls = { cwd: turn.cwd, toolCalls: turn.toolCalls.slice(-window.toolCalls) };
  const limits = { input: window.toolText, result: window.toolText };
  const cleaned =
    settings && (await cleanToolCalls(kit, settings, calls, limits).catch(() => undefined));
  const background = (turn.background ?? []).slice(0, window.toolCalls);
  const bounded: Turn = {
    ...turn,
    prompt: await cleanText(kit, turn.prompt, window.prompt),
    reply: await cleanText(kit, turn.reply, window.reply),
    toolCalls: cleaned?.toolCalls ?? [],
    toolCallsUnknown: turn.toolCallsUnknown || !cleaned || undefined,
    suggestion: turn.suggestion && (await cleanText(kit, turn.suggestion, window.prompt)),
    background: await Promise.all(background.map((it) => cleanText(kit, it, window.toolText))),
  };
  return { turn: bounded, place };
}

/** A long task outgrows the window, and then what the last turn touched matters most. */
async function newestFirst(kit: Kit, settings: Settings, lead: Lead, now: Snapshot, all: Change) {
  const before = { root: now.root, tree: lead.progress.tree?.split(' ')[0] ?? now.tree };
  const last = await changeBetween(kit, settings, before, now).catch(() => all);
  const touched = new Set(last.files.map(({ path }) => path));
  const isOld = ({ path }: { path: string }) => Number(!touched.has(path));
  return { files: all.files.toSorted((a, b) => isOld(a) - isOld(b)) };
}

/** Before the first commit there is nothing to start from, and every file is new. */
export const startOf = async (kit: Kit, { startCommit }: Lead) =>
  startCommit && isInRepository(kit)
    ? commitSnapshot(kit, startCommit).catch(() => undefined)
    : undefined;

export async function gatherEvidence(kit: Kit, settings: Settings, lead: Lead) {
  const base = lead.taskBase ?? (await startOf(kit, lead));
  const { now, from, change, gaps } = await progressSince(kit, settings, base);
  const instructions = now && (await describeInstructions(kit, settings, change, now));
  let shown = await showChange(kit, change, window.change);
  if (now && shown.omitted.some(({ reason }) => reason === 'no room')) {
    shown = await showChange(
      kit,
      await newestFirst(kit, settings, lead, now, change),
      window.change,
    );
  }
  const evidence: LeadEvidence = {
    text: now ? shown.text : 'unknown.',
    gaps: [...gaps, ...shown.gaps],
    commit: (from ?? now)?.commit,
    instructions,
  };
  return { evidence, now, from };
}
