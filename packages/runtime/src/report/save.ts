import { stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { badInput } from '@advisor-kit/core';
import type { Kit } from '../platform/kit.js';
import { readUserFile, unlessMissing, writePrivateFile } from '../platform/store/files.js';
import { signature } from './report.js';

const largestReport = 100_000_000;

const isReport = (text: string) =>
  text.slice(0, 100).includes(signature) || /^Report: .*\n[\s\S]{0,3000}\nNeeds you\n/.test(text);

/** Replaces an earlier report or an empty file, and nothing else. Returns the full path. */
export async function saveReport(kit: Kit, file: string, content: string): Promise<string> {
  const path = resolve(kit.cwd, file);
  if (!(await unlessMissing(stat(dirname(path))))) {
    throw badInput(
      'no_folder',
      `There is no folder ${dirname(path)}.`,
      'Create it, or name another.',
    );
  }
  const earlier = await readUserFile(path, largestReport);
  if (earlier && !isReport(earlier)) {
    throw badInput(
      'file_exists',
      `${path} is not an earlier report, so it was left as it is.`,
      'Name another file, or remove that one.',
    );
  }
  await writePrivateFile(path, `${content}\n`);
  return path;
}
