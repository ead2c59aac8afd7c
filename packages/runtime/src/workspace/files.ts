// Which files may be sent to the advisor, and how one that a caller names is read.
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { badInput, isAdvisorError, oneLine, stoppedByRule } from '@advisor-kit/core';
import { secretRules } from '@advisor-kit/core/rules/secrets';
import { plainPatterns } from '@advisor-kit/core/secrets';
import type { Settings } from '@advisor-kit/core/settings';
import ignore from 'ignore';
import { decodeLossily, readUserBytes } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { pathWithin, projectRoot, sameFolderAt } from '../system/project.js';
import { redact } from '../system/redaction.js';

/**
 * Tests a path from the project's root, or one outside it, as .gitignore would, in any letter case.
 * The built-in list stands apart, so that no `!` lifts it.
 */
export function deniedMatcher(settings: Pick<Settings, 'denyPaths'>): (path: string) => boolean {
  const lists = [secretRules.denyPaths, plainPatterns(settings.denyPaths)].map((patterns) =>
    ignore({ allowRelativePaths: true }).add(patterns),
  );
  return (path) => {
    // A pattern's `*` stops at a line break, which a file name may hold.
    const plain = path
      .replace(/[\r\n\u2028\u2029]/g, '_')
      .replaceAll('\\', '/')
      .replace(/^(\.{0,2}\/)+/, '');
    return plain !== '' && lists.some((list) => list.ignores(plain));
  };
}

/** Hosts keep worktrees inside the project, and a pattern that starts at its root means theirs too. */
export function pathInOtherWorktree(root: string, path: string): string | undefined {
  const other = projectRoot(path) !== root && sameFolderAt(root, path);
  return other ? pathWithin(other, path) : undefined;
}

/** Undefined after an expected error, for a caller that can do without. A bug still throws. */
export const unlessRefused = <T>(reading: Promise<T>): Promise<T | undefined> =>
  reading.catch((error: unknown) => {
    if (!isAdvisorError(error)) throw error;
    return undefined;
  });

export const maxAttachmentBytes = 500_000;

const missing = (given: string) =>
  badInput(
    'file_not_found',
    `There is no file ${oneLine(given, 200)}.`,
    'Check the path; a relative one starts at the working folder.',
  );

export const deniedFile = (given: string) =>
  stoppedByRule(
    'denied_path',
    `${oneLine(given, 200)} is a denied path, so it is never sent to the advisor.`,
    'Leave it out, and describe what matters about it without its secrets.',
  );

/** The real path of a file argument, which must exist and stay inside `kit.workspace`. */
export async function resolveFileArgument(kit: Kit, given: string): Promise<string> {
  const path = await realpath(resolve(kit.cwd, given)).catch(() => {
    throw missing(given);
  });
  if (kit.workspace && pathWithin(await realpath(kit.workspace), path) === undefined) {
    throw stoppedByRule(
      'outside_workspace',
      `${oneLine(given, 200)} is outside the workspace ${kit.workspace}.`,
      'Name a file inside the workspace.',
    );
  }
  return path;
}

/** A file's redacted text, under its path from the project's root. */
export async function readAttachment(
  kit: Kit,
  settings: Settings,
  given: string,
): Promise<{ path: string; text: string }> {
  const real = await resolveFileArgument(kit, given);
  const root = await realpath(projectRoot(kit.cwd));
  const fromRoot = (path: string) => pathWithin(root, path) ?? path;
  const path = fromRoot(resolve(await realpath(kit.cwd), given));
  if ([path, fromRoot(real), pathInOtherWorktree(root, real) ?? ''].some(deniedMatcher(settings))) {
    throw deniedFile(given);
  }
  const bytes = await readUserBytes(real, maxAttachmentBytes);
  if (!bytes) throw missing(given);
  const text = decodeLossily(bytes);
  if (text.includes('\0')) {
    throw badInput('binary_file', `${oneLine(given, 200)} is not text.`, 'Attach text files only.');
  }
  return { path, text: await redact(kit, text, { keepLines: true }) };
}
