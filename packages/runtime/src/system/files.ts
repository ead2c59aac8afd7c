import { createHash, randomUUID } from 'node:crypto';
import { constants, existsSync, mkdirSync, renameSync } from 'node:fs';
import { open, readlink, realpath, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { badInput, errorCodeOf, formatCount, messageOf } from '@advisor-kit/core';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Kit } from './kit.js';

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

/** The folder and those of its parents that do not exist, the outermost first. */
export const missingFolders = (path: string): string[] =>
  existsSync(path) || path === dirname(path) ? [] : [...missingFolders(dirname(path)), path];

/** One level at a time, because Node's `recursive` reports a read-only disk as ENOENT. */
export function makePrivateFolder(path: string): void {
  for (const folder of missingFolders(path)) {
    try {
      mkdirSync(folder, { mode: 0o700 });
    } catch (error) {
      if (errorCodeOf(error) !== 'EEXIST') throw error;
    }
  }
}

/** The file that a write to `path` reaches, even through a link whose target is missing. */
async function targetOf(path: string): Promise<string> {
  const real = await unlessMissing(realpath(path));
  return real ?? resolve(dirname(path), (await unlessMissing(readlink(path))) ?? path);
}

/**
 * Replaces the file in one step, or throws and leaves it as it was. A link and the owner are kept,
 * and so is the mode unless one is given. A new file is readable by the user alone. This is not
 * left to write-file-atomic, which takes a short write on a nearly full disk for a whole one.
 */
export async function writeWholeFile(path: string, content: string | Uint8Array, mode?: number) {
  makePrivateFolder(dirname(path));
  const target = await targetOf(resolve(path));
  const old = await unlessMissing(stat(target));
  const draft = join(dirname(target), `.${randomUUID()}.tmp`);
  const file = await open(draft, 'wx', 0o600);
  try {
    await file.writeFile(content);
    // Only root may give a file away, and some file systems have no owners or modes.
    if (old) await file.chown(old.uid, old.gid).catch(() => {});
    await file.chmod(mode ?? old?.mode ?? 0o600).catch(() => {});
    await file.sync();
    await file.close();
    renameSync(draft, target);
  } catch (error) {
    await file.close();
    await rm(draft, { force: true });
    // The system's message for a failed write names no file.
    if (error instanceof Error) error.message = `Cannot write ${path}: ${error.message}`;
    throw error;
  }
}

/** Replaces the file in one step, readable by the user alone. */
export const writePrivateFile = (path: string, content: string | Uint8Array): Promise<void> =>
  writeWholeFile(path, content, 0o600);

/** For what is only shown, such as a patch: a byte that is not text becomes U+FFFD. */
export const decodeLossily = (bytes: Uint8Array): string => legacyHookDecode(bytes, 'utf-8');

/** UTF-8, or UTF-16 behind its byte order mark. A guess at anything else could misread a rule. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    const [readable = ''] = decodeLossily(bytes).split('\ufffd', 1);
    throw badInput(
      'bad_encoding',
      `${name}, line ${readable.split(/\r\n?|\n/).length}: this is not UTF-8 text.`,
      'Save it as UTF-8, or retype the accents and quotation marks on that line.',
    );
  }
}

/**
 * Text without what pasting it has added: no-break spaces from a web page, which a parser would take
 * as part of a key, and a chat's code fence around all of it. Every line keeps its number.
 */
export function withoutPasteMarks(pasted: string): string {
  const text = pasted.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  const fences = text.match(/^```/gm)?.length;
  const isFenced = fences === 2 && /^\s*```/.test(text) && text.trimEnd().endsWith('\n```');
  return isFenced ? text.replace(/^```.*/gm, '') : text;
}

/** Reads a file that a person named. Undefined when it is missing; refused past `maxBytes`. */
export async function readUserBytes(path: string, maxBytes: number): Promise<Buffer | undefined> {
  // Opening a named pipe would otherwise wait for a writer.
  const opening = open(path, constants.O_RDONLY | constants.O_NONBLOCK);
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
    return await file.readFile();
  } finally {
    await file.close();
  }
}

/** The same as text, for a file that a person wrote for the kit to obey. */
export async function readUserFile(path: string, maxBytes: number): Promise<string | undefined> {
  const bytes = await readUserBytes(path, maxBytes);
  return bytes && decodeText(bytes, path);
}

/** What is piped into the command. Undefined at a terminal; refused past `maxBytes`. */
export async function readStdin(kit: Kit, maxBytes: number): Promise<Buffer | undefined> {
  // A tool call is bound to a workspace, and its standard input carries the protocol.
  if (kit.workspace || process.stdin.isTTY) return undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of addAbortSignal(kit.signal, process.stdin)) {
    size += chunk.length;
    if (size > maxBytes) {
      const message = `The piped input has more than ${formatCount(maxBytes)} bytes.`;
      throw badInput('file_too_large', message, 'Send it in smaller pieces.');
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
