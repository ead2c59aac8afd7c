import { readFile, stat } from 'node:fs/promises';
import { badInput, formatCount, messageOf, oneLine } from '@advisor-kit/core';
import { installRules } from '@advisor-kit/core/install/index';
import type { EntryEdit } from '../agents/adapter.js';
import { unlessMissing } from '../system/files.js';
import type { Format } from './config-data.js';

const loaders = {
  json: () => import('./json.js'),
  toml: () => import('./toml.js'),
  yaml: () => import('./yaml.js'),
};

export const loadFormat = async (kind: EntryEdit['kind']): Promise<Format> =>
  (await loaders[kind]()).format;

export const byteOrderMark = '\ufeff';

export const unusable = (path: string, cause: string) =>
  badInput(
    'malformed_config',
    `${path} cannot be used: ${oneLine(cause.split('\n')[0] ?? '', 200).replace(/[.:]$/, '')}.`,
    'Correct the file or move it away, then run this again. It was left as it is.',
  );

/** Text that can be written back to the same bytes. Undefined when the file is missing. */
export async function readExactly(path: string): Promise<string | undefined> {
  const info = await unlessMissing(stat(path));
  if (!info) return undefined;
  if (!info.isFile()) throw unusable(path, 'it is not a regular file');
  if (info.size > installRules.configBytes) {
    throw unusable(path, `it has more than ${formatCount(installRules.configBytes)} bytes`);
  }
  const bytes = await readFile(path);
  const text = bytes.toString('utf8');
  if (text.includes('\0') || !bytes.equals(Buffer.from(text))) {
    throw unusable(path, 'it is not UTF-8 text');
  }
  return text;
}

export const withoutMark = (text: string): string =>
  text.startsWith(byteOrderMark) ? text.slice(1) : text;

/** A host's config as data. Undefined when it is missing; `malformed_config` names a bad one. */
export async function readConfig(kind: EntryEdit['kind'], path: string): Promise<unknown> {
  const text = await readExactly(path);
  const format = await loadFormat(kind);
  try {
    return text === undefined ? undefined : format.parse(withoutMark(text));
  } catch (error) {
    throw unusable(path, describeParseError(error));
  }
}

/** The first line only: parsers go on to quote the file, which may hold secrets. */
export function describeParseError(error: unknown): string {
  const [cause = ''] = messageOf(error).split('\n');
  const { line } = error as { line?: number };
  return line ? `${cause} on line ${line}` : cause;
}
