// The files of a worker's that no commit may hold. They are moved out before their clone is reused.
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bytePath, infoOf } from './tree.js';

export const keptFolder = (runFolder: string): string => join(runFolder, 'kept');

/** A link on the way would lead to a file outside the clone. */
const isRealFolder = (root: string, path: string): boolean =>
  path === '.' ||
  (isRealFolder(root, dirname(path)) && infoOf(bytePath(root, path))?.isDirectory() === true);

/** Returns the folder, which gets a number where `wanted` is taken. Undefined if nothing was there. */
export function moveOut(root: string, wanted: string, paths: string[]): string | undefined {
  let folder = wanted;
  for (let count = 2; existsSync(folder); count++) folder = `${wanted}-${count}`;
  for (const path of paths.map((it) => it.replace(/\/$/, ''))) {
    if (!isRealFolder(root, dirname(path)) || !infoOf(bytePath(root, path))) continue;
    mkdirSync(bytePath(folder, dirname(path)), { recursive: true, mode: 0o700 });
    renameSync(bytePath(root, path), bytePath(folder, path));
  }
  return existsSync(folder) ? folder : undefined;
}
