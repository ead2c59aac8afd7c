import { badInput, formatLocalTime, oneLine } from '@advisor-kit/core';
import * as z from 'zod';
import { runLock, runs } from '../run/state.js';
import {
  followJournal,
  type JournalEntry,
  type JournalQuery,
  lastSequenceNumber,
  readJournal,
} from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { lockHolder } from '../system/lock.js';
import { defineOperation } from '../system/operation.js';
import { tick } from '../system/poll.js';
import { projectRoot } from '../system/project.js';

const line = ({ at, mode, event, task, text }: JournalEntry) => {
  const whose = task === undefined || text.startsWith('Task ') ? '' : `Task ${task}: `;
  return `${formatLocalTime(at)}  ${oneLine(`${mode} ${event}`).padEnd(20)}  ${oneLine(whose + text, 200)}`;
};

/** Prints entries as they come: until a signal, a closed pipe, or the end of a named run's process. */
async function follow(kit: Kit, { limit, ...query }: JournalQuery): Promise<void> {
  let isRead = true;
  process.stdout.on('error', () => {
    isRead = false;
  });
  const print = (entries: JournalEntry[]) =>
    entries.length > 0 && process.stdout.write(`${entries.map(line).join('\n')}\n`);
  const after = await lastSequenceNumber(kit);
  const newEntries = await followJournal(kit, { ...query, after });
  print((await readJournal(kit, { ...query, limit })).filter(({ seq }) => seq <= after));
  const run = query.run && (await runs.read(kit, query.run));
  while (isRead && !kit.signal.aborted) {
    const hasEnded = run && !(await lockHolder(kit, runLock(run.id)));
    print(await newEntries());
    if (hasEnded) return;
    await tick(kit.signal);
  }
}

export const operations = [
  defineOperation({
    command: 'log',
    summary: 'Show the newest entries of the log; --json gives all their details',
    input: z.object({
      limit: z.int().min(1).max(1_000_000).default(30).describe('how many entries'),
      mode: z.string().max(50).optional().describe('only this mode, such as consult'),
      run: z.string().max(300).optional().describe('only this run'),
      here: z.boolean().optional().describe('only this project'),
      follow: z.boolean().optional().describe('keep printing; with --run, until that run ends'),
    }),
    async run({ here, follow: follows, ...flags }, kit) {
      const query = { ...flags, project: here ? projectRoot(kit.cwd) : undefined };
      if (!follows) return { entries: await readJournal(kit, query) };
      if (kit.json) {
        const remedy = 'Leave one out. A script can ask again, and tell new entries by their seq.';
        throw badInput('bad_usage', '--follow never ends the one object of --json.', remedy);
      }
      await follow(kit, query);
      return { entries: undefined };
    },
    render: ({ entries }) =>
      entries ? entries.map(line).join('\n') || 'The journal has no such entries.' : '',
  }),
];
