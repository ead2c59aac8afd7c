// The user's repository is only ever read. What a snapshot adds goes to a bare repository of the
// kit's own, which borrows the user's objects to read and never to write: git would touch the time
// of each object that it found there.
import { existsSync } from 'node:fs';
import { mkdtemp, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { evidenceRules } from '@advisor-kit/core/evidence';
import type { Env, Kit } from '../platform/kit.js';
import { makePrivateFolder, unlessMissing } from '../platform/store/files.js';
import { asText, type GitPlace, gitAnswer, gitBytes } from './git.js';

export interface Repository {
  root: string;
  /** False for a plain folder, which is read as if nothing in it were committed. */
  isGit: boolean;
  /** The length of an object's name. */
  idLength: number;
  /** The folder of the kit's own repository. */
  store: string;
  /** Reads the user's index, refs and files, and runs none of their programs. */
  theirs: GitPlace;
  /** Writes to the kit's repository. */
  ours: GitPlace;
  /** Reads the objects of both. No attribute or setting of the user's can hide a line here. */
  both: GitPlace;
}

const dayMs = 86_400_000;
const locating =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|(ALTERNATE_)?OBJECT_DIRECTOR\w+)$/;
const unplaced = (env: Env): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !locating.test(name)));

export const withEnv = (place: GitPlace, env: Env): GitPlace => ({
  ...place,
  env: { ...place.env, ...env },
});

/** Unlike `-c`, these variables carry a key with any characters in it. */
export function withConfig(place: GitPlace, config: Record<string, string>): GitPlace {
  let count = Number(place.env.GIT_CONFIG_COUNT ?? 0);
  const env: Env = {};
  for (const [key, value] of Object.entries(config)) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return withEnv(place, { ...env, GIT_CONFIG_COUNT: String(count) });
}

async function withoutPrograms(place: GitPlace): Promise<GitPlace> {
  const filters = ['config', '-z', '--name-only', '--get-regexp', '^filter\\.'];
  const keys = (await gitAnswer(place, filters))?.split('\0').filter(Boolean) ?? [];
  const blanked = Object.fromEntries(keys.map((key) => [key, '']));
  return withConfig(place, { ...blanked, 'core.hooksPath': devNull, 'core.safecrlf': 'false' });
}

/** Made aside and then moved, since two processes may be the first. */
async function makeStore(place: GitPlace, store: string, format: string): Promise<void> {
  await makePrivateFolder(dirname(store));
  const fresh = await mkdtemp(`${store}-`);
  const init = ['init', '--quiet', '--bare', '--template=', `--object-format=${format}`, fresh];
  await gitBytes({ ...place, cwd: fresh }, init);
  await rename(fresh, store).catch(() => rm(fresh, { recursive: true }));
}

/** `nested`: the variables that a git hook inherits speak of the outer repository, not this one. */
export async function openRepository(kit: Kit, root: string, nested = false): Promise<Repository> {
  const isGit = existsSync(join(root, '.git'));
  const plain = { cwd: root, env: unplaced(kit.env), signal: kit.signal };
  const found = withEnv(nested || !isGit ? plain : { ...plain, env: kit.env }, {
    GIT_WORK_TREE: root,
    GIT_CEILING_DIRECTORIES: dirname(root),
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
  });
  const facts = ['rev-parse', '--show-object-format', '--path-format=absolute', '--git-path'];
  const [answer, theirs] = await Promise.all([
    isGit ? gitBytes(found, [...facts, 'objects']) : 'sha1',
    withoutPrograms(found),
  ]);
  const [format = '', ...objects] = asText(answer).trimEnd().split('\n');
  const store = join(kit.home, 'snapshots', format);
  if (!existsSync(store)) await makeStore(plain, store, format);

  const ours = withConfig(withEnv({ ...plain, cwd: store }, { GIT_DIR: store }), {
    'core.attributesFile': devNull,
    'core.bigFileThreshold': '512m',
    'diff.suppressBlankEmpty': 'false',
  });
  const borrowed = isGit ? JSON.stringify(objects.join('\n')) : undefined;
  return {
    root,
    isGit,
    idLength: format === 'sha1' ? 40 : 64,
    store,
    theirs: isGit ? theirs : withEnv(theirs, { GIT_DIR: store }),
    ours,
    both: withEnv(ours, { GIT_ALTERNATE_OBJECT_DIRECTORIES: borrowed, GIT_DIFF_OPTS: undefined }),
  };
}

/**
 * Once a day, deletes what no snapshot has held lately. Git renews an object's time whenever it is
 * written again, and each snapshot writes all of its own.
 */
export async function pruneStore({ store }: Repository): Promise<void> {
  const isOlder = async (path: string, days: number) =>
    ((await unlessMissing(stat(path)))?.mtimeMs ?? 0) < Date.now() - days * dayMs;
  const mark = join(store, 'pruned');
  if (!(await isOlder(mark, 1))) return;
  await writeFile(mark, '');
  for (const entry of await readdir(store, { recursive: true })) {
    // An index is left behind only by a process that was killed.
    const isOurs = /^(objects.[\da-f]{2}.|index-)/.test(entry);
    if (isOurs && (await isOlder(join(store, entry), evidenceRules.snapshot.keptDays))) {
      await rm(join(store, entry), { force: true });
    }
  }
}
