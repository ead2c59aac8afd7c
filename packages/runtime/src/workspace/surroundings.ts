// What a reviewer needs beside a diff: the project's instructions, and where its names are used.
import { posix } from 'node:path';
import { fenced, keepEnds, oneLine } from '@advisor-kit/core';
import { evidenceRules } from '@advisor-kit/core/rules/evidence';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../system/kit.js';
import type { Change, Snapshot } from './changed-files.js';
import { unlessRefused } from './files.js';
import { describeNameUses } from './name-uses.js';
import { openRevision, type Revision } from './revision.js';

const limits = { files: 6, characters: 10_000 };

/** The files of these names at the root and in each folder above a changed file, the root's first. */
export function filesAbove({ files }: Change, { paths }: Revision, names: string[]): string[] {
  const governs = (folder: string) =>
    folder === '.' || files.some(({ path }) => path.startsWith(`${folder}/`));
  return paths
    .filter((path) => names.includes(posix.basename(path)) && governs(posix.dirname(path)))
    .sort((a, b) => a.split('/').length - b.split('/').length);
}

/** What the AGENTS.md files of `snapshot`, and their like, say about the changed files. */
export async function describeInstructions(
  kit: Kit,
  settings: Settings,
  change: Change,
  snapshot: Snapshot,
): Promise<string> {
  const revision = await openRevision(kit, settings, snapshot);
  const paths = filesAbove(change, revision, evidenceRules.instructionFiles);
  // By their text, since one file is often a link to the other, or a copy of it.
  const files = new Map<string, string>();
  for (const path of paths.slice(0, limits.files)) {
    const text = (await unlessRefused(revision.read(path)))?.trim();
    const onlyImports = /^@\S+$/.test(text ?? '');
    if (text && !onlyImports && !files.has(text)) files.set(text, path);
  }
  let room = limits.characters;
  const shown = [...files]
    .sort(([a], [b]) => a.length - b.length)
    .map(([text, path], at) => {
      const kept = keepEnds(text, Math.floor(room / (files.size - at)));
      room -= kept.length;
      return `${oneLine(path, 200)}:\n${fenced(kept)}`;
    });
  return shown.length > 0 ? [evidenceRules.instructionsHeading, ...shown].join('\n') : '';
}

/**
 * Sections for a prompt, redacted and bounded, or '' if there is nothing to add. The instructions are
 * those of `before`, so that a change cannot write its own excuse.
 */
export async function describeSurroundings(
  kit: Kit,
  settings: Settings,
  { change, before, after }: { change: Change; before?: Snapshot; after: Snapshot },
): Promise<string> {
  if (change.files.length === 0) return '';
  const sections = await Promise.all([
    before && describeInstructions(kit, settings, change, before),
    describeNameUses(kit, settings, change, after),
  ]);
  return sections.filter(Boolean).join('\n\n');
}
