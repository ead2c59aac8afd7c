// Empty files that meet a hook's condition. They are hints: the stored state decides what happens.
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { makePrivateFolder } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { markerFolder, markerPath } from './hook-conditions.js';

type Home = Pick<Kit, 'home'>;

/** The marker's path, in a folder that exists. */
export async function prepareMarkerPath(
  { home }: Home,
  marker: string,
  key: string,
): Promise<string> {
  makePrivateFolder(markerFolder(home, marker));
  return markerPath(home, marker, key);
}

export async function setMarker(kit: Home, marker: string, key: string): Promise<void> {
  await writeFile(await prepareMarkerPath(kit, marker, key), '', { mode: 0o600 });
}

export const clearMarker = ({ home }: Home, marker: string, key: string): Promise<void> =>
  rm(markerPath(home, marker, key), { force: true });

export const hasMarker = ({ home }: Home, marker: string, key: string): boolean =>
  existsSync(markerPath(home, marker, key));
