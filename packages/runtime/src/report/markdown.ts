import { fenced } from '@advisor-kit/core';
import { outlineOf } from './outline.js';
import { type Report, type Row, type Section, signature } from './report.js';

/** Nothing in the text can become markup, a link or an image. */
const inline = (text: string) => text.replace(/[\\`*_[\]<>&|#~$@]|:(?=\/\/)|(?<=www)\./gi, '\\$&');

/** At the start of a line, it cannot become a new block either. */
const inert = (text: string) => inline(text).replace(/^[-+=]|(?<=^\d{1,9})[.)]/, '\\$&');

function listItem({ time, label, text, details = [], findings = [], code }: Row): string[] {
  const block = code ? ['', ...fenced(code).split('\n'), ''] : [];
  return [
    `- ${time ? `${time} ` : ''}**${inline(label)}**: ${inline(text)}`,
    ...[...details, ...findings].map((detail) => `  - ${inert(detail)}`),
    ...block.map((line) => line && `  ${line}`),
  ];
}

const blocksOf = ({ title, rows, remark = '' }: Section) => [
  `## ${inert(title)}`,
  rows.flatMap(listItem).join('\n').trimEnd(),
  remark,
];

export function toMarkdown(report: Report): string {
  const { title, facts, sections } = outlineOf(report, 'file');
  const blocks = [
    signature,
    `# ${inert(title)}`,
    ...facts.map(inert),
    ...sections.flatMap(blocksOf),
  ];
  return blocks.filter(Boolean).join('\n\n');
}
