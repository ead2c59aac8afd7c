import { type Case, evalRules } from './cases.js';

/** A confirmed concern or blocker. */
export interface Alarm {
  severity: string;
  text: string;
  file?: string;
  line?: number;
  /** The length of its quote, in lines. */
  lines: number;
}

/** A faulty case is caught by a note on its faulty lines. On a sound one, any note is an alarm. */
export function isHit({ kind, faults }: Case, alarms: readonly Alarm[]): boolean {
  if (kind === 'sound') return alarms.length > 0;
  const { slack, quoteLines } = evalRules;
  return alarms.some(({ file, line, lines }) =>
    faults.some(
      (fault) =>
        line !== undefined &&
        fault.file === file &&
        fault.line >= line - slack &&
        fault.line < line + Math.min(lines, quoteLines) + slack,
    ),
  );
}

export interface Rate {
  hits: number;
  of: number;
  /** Null when there is no case to count. */
  rate: number | null;
  /** Wilson's 95% interval, which holds for few cases too. */
  interval: [number, number];
}

export function rateOf(outcomes: readonly boolean[]): Rate {
  const [hits, of] = [outcomes.filter(Boolean).length, outcomes.length];
  if (of === 0) return { hits, of, rate: null, interval: [0, 1] };
  const z = 1.96;
  const middle = (hits + z ** 2 / 2) / (of + z ** 2);
  const reach = (z / (of + z ** 2)) * Math.sqrt((hits * (of - hits)) / of + z ** 2 / 4);
  const bound = (value: number) => Math.abs(Number(value.toFixed(4)));
  return { hits, of, rate: hits / of, interval: [bound(middle - reach), bound(middle + reach)] };
}

export type Scored = Case & { hit: boolean };

const rates = (cases: readonly Scored[]) => ({
  caught: rateOf(cases.filter(({ kind }) => kind !== 'sound').map(({ hit }) => hit)),
  falseAlarms: rateOf(cases.filter(({ kind }) => kind === 'sound').map(({ hit }) => hit)),
});

export function score(cases: readonly Scored[]) {
  const bySize = [0, ...evalRules.sizes].map((above, at) => {
    const upTo = evalRules.sizes[at] ?? evalRules.limits.caseLines;
    const inSize = cases.filter(({ size }) => size > above && size <= upTo);
    return { lines: `${above + 1} to ${upTo}`, ...rates(inSize) };
  });
  const ofKind = (kind: Case['kind']) => rates(cases.filter((it) => it.kind === kind)).caught;
  const byKind = { introduced: ofKind('introduced'), reversed: ofKind('reversed') };
  return { ...rates(cases), bySize, byKind };
}
