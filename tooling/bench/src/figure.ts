export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** The same on a large input, where `value` and `target` are for a small one. */
  large?: number;
  /** The most that the value may be. Without one, the figure is only reported. */
  target?: number;
  /** The same figure for another tool, which `source` names. */
  baseline?: { value: number; source: string };
}

/** Each file in `topics/` exports one, as `measure`. */
export type Measure = () => Promise<Figure[]>;

/** `--quick` only shows that a topic works. */
export const repeats = (count: number): number => (process.argv.includes('--quick') ? 1 : count);

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)] ?? Number.NaN;
}

export function millisecondsOf(work: () => unknown): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** How many times longer `work` takes than `base`. They take turns, so load affects both alike. */
export function timeRatio(work: () => unknown, base: () => unknown, rounds = 61): number {
  return median(
    Array.from({ length: repeats(rounds) }, () => millisecondsOf(work) / millisecondsOf(base)),
  );
}
