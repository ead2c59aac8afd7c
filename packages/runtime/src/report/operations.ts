import { stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { badInput, plural } from '@advisor-kit/core';
import * as z from 'zod';
import { toHtml } from '../page/report.js';
import { readUserFile, unlessMissing, writePrivateFile } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { defineOperation } from '../system/operation.js';
import { gatherReport } from './gather.js';
import { toMarkdown, toTerminal } from './text.js';
import { signature } from './view.js';

const largestReport = 100_000_000;

const isReport = (text: string) =>
  text.slice(0, 100).includes(signature) || /^Report: .*\n[\s\S]{0,3000}\nNeeds you\n/.test(text);

/** Replaces an earlier report or an empty file, and nothing else. Returns the full path. */
async function saveReport(kit: Kit, file: string, content: string): Promise<string> {
  const path = resolve(kit.cwd, file);
  if (!(await unlessMissing(stat(dirname(path))))) {
    throw badInput(
      'no_folder',
      `There is no folder ${dirname(path)}.`,
      'Create it, or name another.',
    );
  }
  const earlier = await readUserFile(path, largestReport);
  if (earlier && !isReport(earlier)) {
    throw badInput(
      'file_exists',
      `${path} is not an earlier report, so it was left as it is.`,
      'Name another file, or remove that one.',
    );
  }
  await writePrivateFile(path, `${content}\n`);
  return path;
}

const forms = { text: toTerminal, markdown: toMarkdown, html: toHtml };
type Format = keyof typeof forms;

function formatOf(file = ''): Format {
  if (/\.html?$/i.test(file)) return 'html';
  return /\.(?:md|markdown)$/i.test(file) ? 'markdown' : 'text';
}

const leadId = z.string().trim().min(1).max(100).optional();

export const operations = [
  defineOperation({
    command: 'report',
    summary: 'Report on the latest run or lead, or on the last 24 hours if there was none',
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
        .describe('the format, by default text or that of the --out file'),
      id: leadId.describe('an earlier run or lead'),
      run: leadId.describe('the same as the id'),
      since: z
        .string()
        .trim()
        .max(100)
        .optional()
        .describe('report on a period instead, such as 8h, 2d or a date'),
    }),
    positionals: ['id'],
    async run({ out, format = formatOf(out), id, run = id, since }, kit) {
      const report = await gatherReport(kit, { run, since, details: format === 'html' });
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
