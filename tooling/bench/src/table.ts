import type { Figure } from './figure.js';

export const meetsTarget = ({ value, target }: Figure): boolean =>
  value <= (target ?? Number.POSITIVE_INFINITY);

const amount = (value: number, unit: string) =>
  `${value.toLocaleString('en-US', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 })} ${unit}`.trim();

/** A Markdown table. */
export function formatTable(figures: readonly (Figure & { topic: string })[]): string {
  const header = ['Topic', 'Figure', 'Measured', 'At most', 'Baseline', 'Result'];
  const rows = figures.map((figure) => {
    const { topic, name, value, unit, target, baseline } = figure;
    const other = baseline ? `${amount(baseline.value, unit)} (${baseline.source})` : '';
    if (target === undefined) return [topic, name, amount(value, unit), '', other, ''];
    const result = meetsTarget(figure) ? 'met' : 'MISSED';
    return [topic, name, amount(value, unit), amount(target, unit), other, result];
  });
  const widths = header.map((_, column) =>
    Math.max(...[header, ...rows].map((row) => row[column]?.length ?? 0)),
  );
  const line = (cells: string[]) =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}
