// Which tasks may run together, and on which model.
import type { VendorId } from '@advisor-kit/core/pairing';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import { inDependencyOrder } from '@advisor-kit/core/task-graph';
import type { Plan, PlannedTask, Tier } from './ledger.js';

/**
 * The folders down to a file, spelled one way. Case is ignored, as on macOS and Windows, and a
 * pattern stands for its whole folder: a false clash only costs some parallelism.
 */
function partsOf(file: string): string[] {
  const path = file
    .normalize()
    .toLowerCase()
    .replace(/ \([\w ]{1,20}\)$|:\d{1,9}(?:[-:]\d{1,9})?$/, '');
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (/[*?{]/.test(part)) break;
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts;
}

/** `path` is from the top of the project. A task that names no files may change any. */
export function mayChange({ folder = '' }: Plan, { files }: PlannedTask, path: string): boolean {
  const parts = path.normalize().toLowerCase().split(/[/\\]/);
  const covers = (file: string) => partsOf(file).every((part, at) => part === parts[at]);
  return files.length === 0 || files.some((file) => covers(file) || covers(`${folder}/${file}`));
}

/** Paths are compared only this far down, which keeps a plan of very long ones quick. */
const maxDepth = 20;

/** The project, then each folder down to the file, then the file. */
function pathsDownTo(file: string): string[] {
  const parts = ['.', ...partsOf(file).slice(0, maxDepth)];
  return parts.map((_, at) => parts.slice(0, at + 1).join('/'));
}

/** Which numbered groups of tasks touch which files. `first` are those of group 0. */
export function createClaims(first: readonly string[] = []) {
  // The groups that claim this very path, and those that claim it or anything below it.
  const here = new Map<string | undefined, Set<number>>();
  const within = new Map<string | undefined, Set<number>>();

  function add(files: readonly string[], group: number): void {
    for (const paths of files.map(pathsDownTo)) {
      here.set(paths.at(-1), (here.get(paths.at(-1)) ?? new Set()).add(group));
      for (const path of paths) within.set(path, (within.get(path) ?? new Set()).add(group));
    }
  }

  /** The groups that touch one of these files, a folder above it, or a file below it. */
  function clashes(files: readonly string[]): Set<number> {
    const groups = files
      .map(pathsDownTo)
      .flatMap((paths) => [within.get(paths.at(-1)), ...paths.map((path) => here.get(path))]);
    return new Set([...new Set(groups)].flatMap((them = new Set()) => [...them]));
  }

  add(first, 0);
  return { add, clashes };
}

/** Each task takes the first wave that follows all that it needs and has none of its files. */
export function orderWaves<T extends PlannedTask>(tasks: readonly T[]): T[][] {
  const waveOf = new Map<string, number>();
  const claims = createClaims();
  for (const { id, needs, files } of inDependencyOrder(tasks)) {
    const taken = claims.clashes(files);
    let wave = Math.max(-1, ...needs.map((need) => waveOf.get(need) ?? -1)) + 1;
    while (taken.has(wave)) wave++;
    claims.add(files, wave);
    waveOf.set(id, wave);
  }
  const waves = Array.from({ length: new Set(waveOf.values()).size }, (): T[] => []);
  for (const task of tasks) waves[waveOf.get(task.id) ?? 0]?.push(task);
  return waves;
}

function rankOf(model: string): number {
  const words = model.toLowerCase().split(/[^a-z]+/);
  const ranks = Object.values(hierarchyRules.models).map(({ lines }) =>
    lines.findIndex((line) => words.includes(line)),
  );
  return Math.max(...ranks);
}

// Longer numbers are dates. A bare alias has no version and means the newest.
function versionOf(model: string): number {
  const [major, minor = '0'] = model.replace(/\[.*/, '').match(/(?<!\d)\d{1,2}(?!\d)/g) ?? [];
  return major === undefined ? Number.MAX_SAFE_INTEGER : Number(major) * 100 + Number(minor);
}

/** The newest model of each line. */
function cheapestFirst(models: string[]): string[] {
  const sorted = models.toSorted(
    (a, b) => rankOf(a) - rankOf(b) || versionOf(b) - versionOf(a) || a.localeCompare(b),
  );
  return sorted.filter((model, at) => rankOf(model) !== rankOf(sorted[at - 1] ?? ''));
}

/** With no `offered` models, the vendor's usual ones are ranked. */
export function chooseTiers(offered: readonly string[], vendor: VendorId) {
  const models = [...new Set(offered.length > 0 ? offered : hierarchyRules.models[vendor].usual)];
  const known = models.filter((model) => rankOf(model) >= 0);
  const unknown = models.filter((model) => rankOf(model) < 0);
  const ranked = known.length > 0 ? cheapestFirst(known) : models;
  const [FAST = '', second = FAST] = ranked;
  const fate = known.length > 0 ? 'left out' : 'taken as listed, cheapest first';
  return {
    tiers: { FAST, CAPABLE: ranked.length > 2 ? second : FAST, APEX: ranked.at(-1) ?? FAST },
    notices:
      unknown.length > 0 ? [`Not in the model table, so ${fate}: ${unknown.join(', ')}.`] : [],
  };
}

/** Any doubt means CAPABLE: a pattern or a folder may stand for any number of files. */
export function tierOf({ mechanical, files }: PlannedTask): Tier {
  const few =
    files.length <= hierarchyRules.mechanical.maxFiles &&
    !files.some((file) => /[*?{]|[/\\]$/.test(file));
  return mechanical && few ? 'FAST' : 'CAPABLE';
}
