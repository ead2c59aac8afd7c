import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { badInput, errorCodeOf, formatCount, messageOf } from '@advisor-kit/core';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

export const digest = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 24);

/** A file name for any id: readable, and distinct even where the file system ignores case. */
export const safeName = (id: string): string =>
  `${id.replace(/[^\w-]+/g, '_').slice(-48)}.${digest(id).slice(0, 16)}`;

export async function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (errorCodeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export async function makePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
}

/** Replaces the file in one step, readable by the user alone. */
export async function writePrivateFile(path: string, content: string | Buffer): Promise<void> {
  const { default: writeAtomically } = await import('write-file-atomic');
  await makePrivateFolder(dirname(path));
  await writeAtomically(path, content, { mode: 0o600 });
}

/** Text as editors save it, by the web's standard: a byte order mark overrides the named encoding. */
export const decodeText = (bytes: Uint8Array): string =>
  legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');

/** Reads a file that a person wrote. Undefined when it is missing; refused past `maxBytes`. */
export async function readUserFile(path: string, maxBytes: number): Promise<string | undefined> {
  // Opening a named pipe would otherwise wait for a writer.
  const opening = open(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  const file = await unlessMissing(opening).catch((error: unknown) => {
    throw badInput(
      'unreadable_file',
      `Cannot read ${path}: ${messageOf(error)}`,
      'Check the path and its permissions.',
    );
  });
  if (!file) return undefined;
  try {
    const info = await file.stat();
    if (!info.isFile()) {
      throw badInput('not_a_file', `${path} is not a regular file.`, 'Name a text file.');
    }
    if (info.size > maxBytes) {
      throw badInput(
        'file_too_large',
        `${path} has ${formatCount(info.size)} bytes; the limit is ${formatCount(maxBytes)}.`,
        'Shorten or split the file.',
      );
    }
    return decodeText(await file.readFile());
  } finally {
    await file.close();
  }
}
