import { formatLocalTime, oneLine } from '@advisor-kit/core';
import * as z from 'zod';
import { type JournalEntry, readJournal } from '../system/journal.js';
import { defineOperation } from '../system/operation.js';
import { projectRoot } from '../system/project.js';

const line = ({ at, mode, event, text }: JournalEntry) =>
  `${formatLocalTime(at)}  ${oneLine(`${mode} ${event}`).padEnd(20)}  ${oneLine(text, 200)}`;

export const operations = [
  defineOperation({
    command: 'log',
    summary: 'Show the newest entries of the journal; --json has them whole',
    input: z.object({
      limit: z.int().min(1).max(1_000_000).default(30).describe('how many entries'),
      mode: z.string().max(50).optional().describe('only this mode, such as consult'),
      run: z.string().max(300).optional().describe('only this run'),
      here: z.boolean().optional().describe('only this project'),
    }),
    run: async ({ here, ...query }, kit) => ({
      entries: await readJournal(kit, {
        ...query,
        project: here ? projectRoot(kit.cwd) : undefined,
      }),
    }),
    render: ({ entries }) => entries.map(line).join('\n') || 'The journal has no such entries.',
  }),
];
