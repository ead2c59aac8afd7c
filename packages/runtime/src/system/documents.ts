import { existsSync, readFileSync } from 'node:fs';
import { readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { failed } from '@advisor-kit/core';
import type { ZodType } from 'zod';
import { safeName, unlessMissing, writePrivateFile } from './files.js';
import type { Kit } from './kit.js';
import { withLock } from './lock.js';
import { fieldsOf, type Migrations } from './migrations/migration.js';

type StoreKit = Pick<Kit, 'home' | 'warn' | 'decoded'>;
type Change<T, R> = (current: T | undefined) => R | Promise<R>;

interface DocumentFormat<T> {
  /** The folder under `state/`. */
  name: string;
  version: number;
  schema: ZodType<T>;
  /** From `./migrations/NAME.ts`. */
  migrations?: Migrations;
}

/** A small file is read sooner in one call than in four trips through the thread pool. */
const readNow = async (path: string) => readFileSync(path, 'utf8');

const damaged = Symbol('damaged');

function decode<T>(format: DocumentFormat<T>, path: string, text: string): T | typeof damaged {
  let stored: { version?: unknown; data?: unknown } | null;
  try {
    stored = JSON.parse(text);
  } catch {
    return damaged;
  }
  if (typeof stored?.version !== 'number') return damaged;
  if (stored.version > format.version) {
    throw failed(
      'newer_format',
      `${path} was written by a newer advisor-kit (format ${stored.version}).`,
      'Upgrade advisor-kit. The file was left as it is.',
    );
  }
  let { data } = stored;
  for (let version = stored.version; version < format.version; version++) {
    const migrate = format.migrations?.[version];
    if (!migrate) return damaged;
    try {
      data = migrate(fieldsOf(data));
    } catch {
      // A migration relies on its version's shape, so data that trips it never had that shape.
      return damaged;
    }
  }
  const result = format.schema.safeParse(data);
  return result.success ? result.data : damaged;
}

/** A family of JSON files, each stored as `{version, data}`. */
export function defineDocuments<T>(format: DocumentFormat<T>) {
  const folder = (kit: Pick<Kit, 'home'>) => join(kit.home, 'state', format.name);
  const fileOf = (id: string) => `${safeName(id)}.json`;
  const locked = <R>(kit: StoreKit, file: string, work: () => Promise<R>) =>
    withLock(kit, `${format.name}/${file}`, work);

  async function load(path: string, decoded?: Kit['decoded']) {
    const text = await unlessMissing(readNow(path));
    if (text === undefined) return undefined;
    const known = decoded?.get(path);
    const value = known?.text === text ? (known.value as T) : decode(format, path, text);
    if (value !== damaged) decoded?.set(path, { text, value });
    return value;
  }

  async function loadOrSetAside(kit: StoreKit, path: string): Promise<T | undefined> {
    const value = await load(path);
    if (value !== damaged) return value;
    const aside = `${path}.damaged-${Date.now()}`;
    await rename(path, aside);
    kit.warn(`${path} was damaged, so it starts empty. The old file is kept as ${aside}.`);
    return undefined;
  }

  async function readFileNamed(kit: StoreKit, file: string): Promise<T | undefined> {
    const path = join(folder(kit), file);
    const value = await load(path, kit.decoded);
    return value === damaged ? locked(kit, file, () => loadOrSetAside(kit, path)) : value;
  }

  /** Whether this file exists is a check cheap enough for a hook. */
  const path = (kit: Pick<Kit, 'home'>, id: string) => join(folder(kit), fileOf(id));

  async function write(kit: Pick<Kit, 'home'>, id: string, value: T): Promise<void> {
    // Checked now, so that a bug cannot store what the next read would call damaged.
    const stored = { version: format.version, data: format.schema.parse(value) };
    await writePrivateFile(path(kit, id), `${JSON.stringify(stored)}\n`);
  }

  return {
    path,
    /** Takes no lock, so it is for a document that has one writer. */
    write,
    read: (kit: StoreKit, id: string) => readFileNamed(kit, fileOf(id)),
    /** Reads, changes and writes under a lock. Returning the same value writes nothing. */
    update: <R extends T | undefined>(
      kit: StoreKit,
      id: string,
      change: Change<T, R>,
    ): Promise<R> =>
      locked(kit, fileOf(id), async () => {
        const current = await loadOrSetAside(kit, path(kit, id));
        const next = await change(current);
        if (next !== undefined && next !== current) await write(kit, id, next);
        return next;
      }),
    remove: (kit: StoreKit, id: string) =>
      locked(kit, fileOf(id), () => rm(path(kit, id), { force: true })),
    /** With `missingFrom`, only those whose id has no file in that other family. */
    async list(kit: StoreKit, only?: { missingFrom: { path: typeof path } }) {
      const values: T[] = [];
      for (const file of ((await unlessMissing(readdir(folder(kit)))) ?? []).sort()) {
        if (only && existsSync(join(dirname(only.missingFrom.path(kit, '')), file))) continue;
        const value = file.endsWith('.json') ? await readFileNamed(kit, file) : undefined;
        if (value !== undefined) values.push(value);
      }
      return values;
    },
  };
}

/** Days after a file's last change. A consult's file holds its questions, attachments and advice. */
const keptDays = {
  consults: 3,
  'recent-advice': 3,
  'review-results': 7,
  'track-records': 30,
  plans: 90,
  'plan-consults': 90,
  'spend-days': 90,
  'spend-runs': 90,
  quota: 90,
  evals: 90,
};

/** Deletes the state that nothing has written for longer than its kind is kept. */
export async function pruneState(kit: Kit): Promise<void> {
  for (const [kind, days] of Object.entries(keptDays)) {
    const folder = join(kit.home, 'state', kind);
    for (const file of (await unlessMissing(readdir(folder))) ?? []) {
      const path = join(folder, file);
      // File times follow the machine's clock.
      const isOld = async () => {
        const written = (await unlessMissing(stat(path)))?.mtimeMs ?? Date.now();
        return Date.now() - written > days * 86_400_000;
      };
      if (!(await isOld())) continue;
      await withLock(kit, `${kind}/${file}`, async () => {
        if (await isOld()) await rm(path, { force: true });
      });
    }
  }
}
