// Reads the config files of hosts.
import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { badInput, formatCount, messageOf, oneLine } from '@advisor-kit/core';
import type { EntryEdit } from '../agents/adapter.js';
import { unlessMissing } from '../system/files.js';
import type { Format } from './config-data.js';

const maxBytes = 20_000_000;

const formats = {
  json: () => import('./json.js'),
  toml: () => import('./toml.js'),
  yaml: () => import('./yaml.js'),
};

export const loadFormat = async (kind: EntryEdit['kind']): Promise<Format> =>
  (await formats[kind]()).format;

/** Gives only the first line of an error: parsers go on to quote the file, which may hold secrets. */
export function unusableConfig(path: string, error: unknown) {
  const [cause = ''] = messageOf(error).split('\n');
  const { line } = error as { line?: number };
  const shown = oneLine(line ? `${cause} on line ${line}` : cause, 200).replace(/[.:]$/, '');
  return badInput(
    'malformed_config',
    `${path} cannot be used: ${shown}.`,
    'Correct the file or move it away, then run this again. It was left as it is.',
  );
}

/** Text that can be written back to the same bytes. Undefined when the file is missing. */
export async function readExactly(path: string): Promise<string | undefined> {
  const info = await unlessMissing(stat(path));
  if (!info) return undefined;
  if (!info.isFile()) throw unusableConfig(path, 'it is not a regular file');
  if (info.size > maxBytes)
    throw unusableConfig(path, `it has more than ${formatCount(maxBytes)} bytes`);
  const bytes = await readFile(path);
  if (bytes.includes(0) || !isUtf8(bytes)) throw unusableConfig(path, 'it is not UTF-8 text');
  return bytes.toString();
}

export const withoutByteOrderMark = (text: string): string => text.replace(/^\ufeff/, '');

/** A host's config as data. Undefined when it is missing; `malformed_config` names a bad one. */
export async function readConfig(kind: EntryEdit['kind'], path: string): Promise<unknown> {
  const text = await readExactly(path);
  if (text === undefined) return undefined;
  const format = await loadFormat(kind);
  try {
    return format.parse(withoutByteOrderMark(text));
  } catch (error) {
    throw unusableConfig(path, error);
  }
}
