// Compiling a bundle costs more than starting Node does, and Node 20 has no compile cache of its own.
// So the code that V8 has compiled by the time a process exits is kept for the next one.
import {
  accessSync,
  closeSync,
  constants,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';

/** Loads a CommonJS bundle, once. Its `warmUp`, if it has one, runs more code that is worth keeping. */
export type Loader = <T extends object>(path: string) => T;

/** A first use may have run little code, so later ones add to what is kept. */
const refreshMs = 3_600_000;

/** In the installation, where only those can write who could change the code itself. */
function cacheFolder(dist: string): string {
  try {
    accessSync(dist, constants.W_OK);
    return join(dist, '../compiled');
  } catch {
    const { ADVISOR_HOME, HOME = '/' } = process.env;
    return join(ADVISOR_HOME || join(HOME, '.advisor-kit'), 'compiled');
  }
}

function readCache(file: string, stamp: string) {
  try {
    const bytes = readFileSync(file);
    if (bytes.toString('latin1', 0, stamp.length) !== stamp) return undefined;
    const isRecent = Date.now() - statSync(file).mtimeMs < refreshMs;
    return { code: bytes.subarray(stamp.length), isRecent };
  } catch {
    return undefined;
  }
}

function writeCache(file: string, stamp: string, compile: () => Buffer): void {
  const draft = `${file}.${process.pid}`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // In a sandbox this fails, before the costly part.
    const descriptor = openSync(draft, 'w', 0o600);
    try {
      writeFileSync(descriptor, Buffer.concat([Buffer.from(stamp), compile()]), { flush: true });
      renameSync(draft, file);
    } finally {
      closeSync(descriptor);
      rmSync(draft, { force: true });
    }
  } catch {
    // Without the cache a command is only slower.
  }
}

/** Each `use`, such as a command's first word, keeps its own code, so that none reads another's. */
export function createLoader(dist: string, use: string): Loader {
  const folder = cacheFolder(dist);
  const loaded = new Map<string, object>();

  function compile(path: string): object {
    const name = [use, basename(join(path, '../..')), basename(path, '.cjs'), process.version];
    const file = join(folder, name.join('-'));
    const { size, ctimeMs } = statSync(path);
    // V8 itself compares only the length of the source. It copies code that is not aligned.
    const stamp = `${size} ${ctimeMs}`.padEnd(64);
    const cache = readCache(file, stamp);
    const source = readFileSync(path, 'latin1');
    const script = new Script(`(function(module,require,__filename,__dirname){${source}\n})`, {
      filename: path,
      cachedData: cache?.code,
    });
    const bundle: { exports: { warmUp?(): void } } = { exports: {} };
    script.runInThisContext()(bundle, require, path, dirname(path));
    if (!cache?.isRecent || script.cachedDataRejected) {
      const compiled = () => {
        bundle.exports.warmUp?.();
        return script.createCachedData();
      };
      // Exit code 2 is for bad input, such as a mistyped command, which deserves no file.
      process.once('exit', (code) => code === 2 || writeCache(file, stamp, compiled));
    }
    return bundle.exports;
  }

  return <T extends object>(path: string) => {
    if (!loaded.has(path)) loaded.set(path, compile(path));
    return loaded.get(path) as T;
  };
}
