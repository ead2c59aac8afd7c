import type { Figure } from './figure.js';

export const meetsTarget = ({ value, target }: Figure): boolean =>
  value <= (target ?? Number.POSITIVE_INFINITY);

const amount = (value: number, unit: string) =>
  `${value.toLocaleString('en-US', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 })} ${unit}`.trim();

function table(header: string[], rows: string[][]): string {
  const widths = header.map((_, column) =>
    Math.max(...[header, ...rows].map((row) => row[column]?.length ?? 0)),
  );
  const line = (cells: string[]) =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

const measured = (figure: Figure) =>
  amount(figure.value, figure.unit) + (meetsTarget(figure) ? '' : ', missed');
const limit = ({ target, unit }: Figure) => (target === undefined ? '' : amount(target, unit));

/** The Markdown tables of docs/reference/figures.md. */
export function formatTables(figures: readonly (Figure & { topic: string })[]): string {
  const [commands, others]: [string[][], string[][]] = [[], []];
  for (const figure of figures) {
    const { topic, name, unit, large, baseline } = figure;
    const other = baseline ? `${amount(baseline.value, unit)}, ${baseline.source}` : '';
    if (large === undefined)
      others.push([`\`${topic}\``, name, measured(figure), limit(figure), other]);
    else commands.push([name, measured(figure), limit(figure), amount(large, unit)]);
  }
  return [
    commands[0] && table(['Command', 'Small', 'At most', 'Large'], commands),
    others[0] && table(['Topic', 'Figure', 'Measured', 'At most', 'Baseline'], others),
  ]
    .filter(Boolean)
    .join('\n\n');
}
