// Compiling the guard's parser costs more than starting Node does, and Node 20 has no compile cache
// of its own. So V8's compiled code is kept in the kit's home.
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

function keep(folder: string, name: string, code: Buffer): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const old of readdirSync(folder).slice(8)) rmSync(join(folder, old), { force: true });
  const draft = join(folder, `${name}.${process.pid}`);
  writeFileSync(draft, code, { mode: 0o600, flush: true });
  renameSync(draft, join(folder, name));
}

/** Loads a CommonJS bundle. Its `warmUp` runs the code that is worth keeping compiled. */
export function requireCached<T extends { warmUp(): void }>(path: string, folder: string): T {
  const { size, ctimeMs } = statSync(path);
  // V8 itself compares only the length of the source.
  const name = `${process.version}-${size}-${ctimeMs}`;
  let cachedData: Buffer | undefined;
  try {
    cachedData = readFileSync(join(folder, name));
  } catch {
    // This is the first run.
  }
  const source = `(function(module,require){${readFileSync(path, 'latin1')}\n})`;
  const script = new Script(source, { filename: path, cachedData });
  const loaded = { exports: {} as T };
  script.runInThisContext()(loaded, require);
  if (cachedData && !script.cachedDataRejected) return loaded.exports;
  try {
    loaded.exports.warmUp();
    keep(folder, name, script.createCachedData());
  } catch {
    // Without the cache the guard is only slower.
  }
  return loaded.exports;
}
