// Judges a command where it would run, within the deadline. The hook's fast path ends here, so
// this imports neither zod, YAML nor the kit.
import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runInThisContext } from 'node:vm';
import { messageOf } from '@advisor-kit/core';
import {
  type Judgement,
  judgeByLooks,
  judgeCommand,
  type OwnRules,
  spellingsOf,
} from '@advisor-kit/core/guard';
import { guardRules } from '@advisor-kit/core/guard-rules';
import type { HookPayload } from '../../agents/hook-conditions.js';
import { projectRoot } from '../../platform/project.js';
import { type Place, readSmallFile, surroundingsOf } from './surroundings.js';

export function inspectCommand(
  command: string,
  place: Place,
  own?: OwnRules,
  timeout = guardRules.limits.deadlineSeconds * 1000,
): Judgement {
  const judge = () => judgeCommand(command, surroundingsOf(place, Date.now() + timeout), own);
  try {
    // The only way to stop synchronous code, such as a regular expression, at a deadline. The
    // script reaches `judge` through a global, as a context of its own would slow every command.
    Object.assign(globalThis, { [Symbol.for('advisor-kit.judge')]: judge });
    return runInThisContext("globalThis[Symbol.for('advisor-kit.judge')]()", { timeout });
  } catch (error) {
    const isLate = (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    return judgeByLooks(command, isLate ? 'it ran out of time' : messageOf(error));
  }
}

/** A host makes a conversation's transcript when it begins. Not every file system knows when. */
export function startOf({ started_at, transcript_path: path }: HookPayload): number | undefined {
  if (typeof started_at === 'number') return started_at;
  return (typeof path === 'string' && existsSync(path) && statSync(path).birthtimeMs) || undefined;
}

/** Whether a `guard` setting may name one of the programs, told without reading it as YAML. */
export function mayHaveOwnRule(programs: readonly string[], home: string, cwd: string): boolean {
  const files = [join(home, 'config.yaml')];
  const root = projectRoot(cwd);
  for (let folder = cwd; ; folder = dirname(folder)) {
    files.push(join(folder, '.advisor.yaml'));
    if (folder === root) break;
  }
  const sections = files
    .flatMap(
      (file) =>
        readSmallFile(file)
          // A file saved as UTF-16 has a NUL beside each letter.
          ?.replaceAll('\0', '')
          .toLowerCase()
          .split(/^(?=["']?\w)/m) ?? [],
    )
    .filter((section) => section.includes('guard'));
  return sections.some((section) =>
    programs.flatMap(spellingsOf).some((it) => section.includes(it)),
  );
}
