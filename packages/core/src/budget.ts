import { formatDollars, plural } from './text.js';
import type { Spend } from './usage.js';

const measures = ['calls', 'tokens', 'dollars'] as const;
type Measure = (typeof measures)[number];
export type Caps = Record<Measure, number>;

/** The first cap that leaves no room for another call. */
export const reachedCap = (spend: Spend, caps: Partial<Caps>): Measure | undefined =>
  measures.find((measure) => spend[measure] >= (caps[measure] ?? Number.POSITIVE_INFINITY));

export const formatMeasure = (measure: Measure, amount: number): string =>
  measure === 'dollars' ? formatDollars(amount) : plural(amount, measure.slice(0, -1));

export const formatCaps = (caps: Caps): string =>
  measures.map((measure) => formatMeasure(measure, caps[measure])).join(', ');
