import { fenced } from '@advisor-kit/core';
import { wrapAnsi } from 'fast-wrap-ansi';
import type { Report } from './gather.js';
import { type ShownRow, type ShownSection, signature, viewOfReport } from './view.js';

const width = 80;
const widestLabel = 20;
const marks = { good: '✓', bad: '✗', attention: '!', plain: '·' };

/** A long word, such as a path, stays whole so that it can be copied. */
function wrap(text: string, lead: string, indent = ' '.repeat(lead.length)): string[] {
  const lines = wrapAnsi(text, width - lead.length).split('\n');
  return lines.map((line, index) => `${index === 0 ? lead : indent}${line}`.trimEnd());
}

type Columns = Record<'time' | 'label', number>;

function drawRow(
  { tone, time = '', label, text, details, findings, code }: ShownRow,
  columns: Columns,
) {
  const start = `  ${marks[tone]} ${columns.time > 0 ? `${time.padEnd(columns.time)}  ` : ''}`;
  const indent = ' '.repeat(start.length + columns.label + 2);
  return [
    ...wrap(text, `${start}${label.padEnd(columns.label)}  `, indent),
    ...[...details, ...findings].flatMap((detail) => wrap(detail, indent)),
    ...(code ? code.split('\n').map((line) => `${indent}${time ? '│ ' : ''}${line}`) : []),
  ];
}

function drawSection({ title, rows, remark }: ShownSection): string {
  const widest = (field: keyof Columns) =>
    rows.reduce((most, row) => Math.max(most, row[field]?.length ?? 0), 0);
  const columns = { time: widest('time'), label: Math.min(widest('label'), widestLabel) };
  return [
    title,
    ...rows.flatMap((row) => drawRow(row, columns)),
    ...(remark ? wrap(remark, '  ') : []),
  ].join('\n');
}

/** Only the report's own headings reach the left edge, so quoted text cannot pass for one. */
export function toTerminal(report: Report): string {
  const { title, facts, sections } = viewOfReport(report, 'terminal');
  const head = [...wrap(title, 'Report: '), ...facts.flatMap((fact) => wrap(fact, '  '))];
  return [head.join('\n'), ...sections.map(drawSection)].join('\n\n');
}

/** Nothing in the text can become markup, a link or an image. */
const inline = (text: string) => text.replace(/[\\`*_[\]<>&|#~$@]|:(?=\/\/)|(?<=www)\./gi, '\\$&');

/** At the start of a line, it cannot become a new block either. */
const inert = (text: string) => inline(text).replace(/^[-+=]|(?<=^\d{1,9})[.)]/, '\\$&');

function listItem({ time, label, text, details, findings, code }: ShownRow): string[] {
  const block = code ? ['', ...fenced(code).split('\n'), ''] : [];
  return [
    `- ${time ? `${time} ` : ''}**${inline(label)}**: ${inline(text)}`,
    ...[...details, ...findings].map((detail) => `  - ${inert(detail)}`),
    ...block.map((line) => line && `  ${line}`),
  ];
}

const blocksOf = ({ title, rows, remark = '' }: ShownSection) => [
  `## ${inert(title)}`,
  rows.flatMap(listItem).join('\n').trimEnd(),
  remark,
];

export function toMarkdown(report: Report): string {
  const { title, facts, sections } = viewOfReport(report, 'file');
  const blocks = [
    signature,
    `# ${inert(title)}`,
    ...facts.map(inert),
    ...sections.flatMap(blocksOf),
  ];
  return blocks.filter(Boolean).join('\n\n');
}
