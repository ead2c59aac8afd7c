import { fenced } from '@advisor-kit/core';
import { outlineOf } from './outline.js';
import { type Report, signature } from './report.js';
import type { Row, Section } from './sections.js';

/** Nothing in the text can become markup, a link, an image or a new block. */
const inert = (text: string) =>
  text
    .replace(/[\\`*_[\]<>&|#~$@]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    .replace(/^[-+=]|(?<=^\d{1,9})[.)]/, '\\$&');

function listItem({ time, label, text, details = [], code }: Row): string[] {
  const block = code ? ['', ...fenced(code).split('\n'), ''] : [];
  return [
    `- ${time ? `${time} ` : ''}**${inert(label)}**: ${inert(text)}`,
    ...details.map((detail) => `  - ${inert(detail)}`),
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
