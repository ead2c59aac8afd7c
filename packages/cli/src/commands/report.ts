import { plural } from '@advisor-kit/core';
import { defineOperation } from '@advisor-kit/runtime/operation';
import {
  gatherReport,
  saveReport,
  toMarkdown,
  toPage,
  toTerminal,
} from '@advisor-kit/runtime/report';
import * as z from 'zod';

const forms = { text: toTerminal, markdown: toMarkdown, html: toPage };
type Format = keyof typeof forms;

function formatOf(file = ''): Format {
  if (/\.html?$/i.test(file)) return 'html';
  return /\.(?:md|markdown)$/i.test(file) ? 'markdown' : 'text';
}

const leadId = z.string().trim().min(1).max(100).optional();

export const operations = [
  defineOperation({
    command: 'report',
    summary: 'Tell the story of the latest run or lead, or of the last day when none ran',
    input: z.object({
      out: z
        .string()
        .min(1)
        .max(4096)
        .optional()
        .describe('save to this file, such as night.html or night.md'),
      format: z
        .enum(Object.keys(forms) as Format[])
        .optional()
        .describe("by default text, or what --out's name ends in"),
      id: leadId.describe('an earlier run or lead'),
      run: leadId.describe('the same as the id'),
      since: z
        .string()
        .trim()
        .max(100)
        .optional()
        .describe('a period instead of a lead: 8h, 2d or a date'),
    }),
    positionals: ['id'],
    async run({ out, format = formatOf(out), id, run = id, since }, kit) {
      const report = await gatherReport(kit, { run, since, diffs: format === 'html' });
      const file = out && (await saveReport(kit, out, forms[format](report)));
      return { ...report, format, file };
    },
    render({ format, file, ...report }) {
      if (!file) return forms[format](report);
      const { length } = report.needsYou;
      return `Saved ${file}${length > 0 ? `, with ${plural(length, 'item')} for you` : ''}.`;
    },
  }),
];
