import { badInput, formatCount, oneLine, plural } from '@advisor-kit/core';
import { inDependencyOrder } from '@advisor-kit/core/task-graph';
import { readUserFile } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { resolveFileArgument } from '../workspace/files.js';
import type { LeftOut, TaskEntry, TaskList } from './markdown.js';
import { taskName } from './task.js';

export { taskName };

const maxFileBytes = 1_000_000;

/** A ticked task is over, so what it once needed makes no cycle. */
function refuseCycles(entries: readonly TaskEntry[]): void {
  inDependencyOrder(
    entries.map(({ ticked, dependsOn = [] }, id) => ({ id, needs: ticked ? [] : dependsOn })),
    (id) => `${entries[id]?.label ?? id + 1} (line ${entries[id]?.line})`,
  );
}

/** An empty list is refused, so that a file caught in the middle of a save cannot end a run. */
async function readWhole(path: string): Promise<TaskList> {
  const text = await readUserFile(path, maxFileBytes);
  if (text === undefined) {
    throw badInput('file_not_found', `The task file ${path} is gone.`, 'Put it back.');
  }
  if (text.includes('\0')) {
    throw badInput(
      'binary_file',
      `The task file ${path} has NUL bytes, so it is not text.`,
      'Save it as UTF-8 text.',
    );
  }
  const { maxTasks, readTaskFile } = await import('./markdown.js');
  const list = readTaskFile(text);
  const { entries, leftOut } = list;
  if (entries.length === 0) {
    const first = leftOut.find(({ skipped }) => skipped);
    throw badInput(
      'no_tasks',
      `The task file ${path} lists no tasks.${first ? ` Line ${first.line} is left out: ${first.why}.` : ''}`,
      'Write one on each line, as in "- [ ] Add a login page".',
    );
  }
  if (entries.length > maxTasks) {
    throw badInput(
      'too_many_tasks',
      `${path} lists ${formatCount(entries.length)} tasks; the limit is ${formatCount(maxTasks)}.`,
      'Split the file.',
    );
  }
  refuseCycles(entries);
  return list;
}

export const readTaskList = async (path: string): Promise<TaskEntry[]> =>
  (await readWhole(path)).entries;

/** How a list is read, with the numbers that a new lead gives its tasks. */
export interface TaskPreview {
  taskFile: string;
  tasks: (Omit<TaskEntry, 'ticked'> & { id: number; state: 'open' | 'ticked' })[];
  leftOut: LeftOut[];
}

export async function previewTasks(kit: Kit, file: string): Promise<TaskPreview> {
  const taskFile = await resolveFileArgument(kit, file);
  const { entries, leftOut } = await readWhole(taskFile);
  const tasks = entries.map(({ ticked, parent, dependsOn = [], ...entry }, at) => ({
    id: at + 1,
    ...entry,
    state: ticked ? ('ticked' as const) : ('open' as const),
    parent: parent === undefined ? undefined : parent + 1,
    dependsOn: dependsOn.map((index) => index + 1),
  }));
  return { taskFile, tasks, leftOut };
}

export function renderTaskPreview({ taskFile, tasks, leftOut }: TaskPreview): string {
  const open = tasks.filter(({ state }) => state === 'open').length;
  const taskLines = tasks.map((task) => {
    const { state, title, line, details, parent, dependsOn = [], unknownDependencies } = task;
    const facts = [
      `line ${line}`,
      details && `${plural(details.split('\n').length, 'line')} of details`,
      parent && `part of ${parent}`,
      dependsOn.length > 0 && `after ${dependsOn.join(' and ')}`,
      unknownDependencies && `${unknownDependencies.join(' and ')} not in the file`,
    ];
    const box = state === 'open' ? '[ ]' : '[x]';
    return `  ${box} ${taskName(task)}: ${oneLine(title, 70)} (${facts.filter(Boolean).join(', ')})`;
  });
  const leftLines = leftOut.map(
    ({ line, why, text }) => `  Line ${line}, ${why}: ${oneLine(text, 70)}`,
  );
  return [
    `${taskFile} has ${plural(open, 'open task')} and ${formatCount(tasks.length - open)} ticked.`,
    ...taskLines,
    ...(leftLines.length > 0 ? ['Left out:', ...leftLines] : []),
  ].join('\n');
}

/** What to tell the user at a start: items that were left out, and dependencies on no known task. */
export function leftOutNotice({ tasks, leftOut }: TaskPreview): string[] {
  const skipped = leftOut.filter((it) => it.skipped);
  const some = skipped.slice(0, 3).map(({ line, why }) => `line ${line} (${why})`);
  const unknown = tasks.flatMap(({ state, line, unknownDependencies = [] }) =>
    state === 'open' ? unknownDependencies.map((name) => `${name} (line ${line})`) : [],
  );
  return [
    some.length > 0 &&
      `Left out: ${plural(skipped.length, 'item')}, as at ${some.join(', ')}. --dry-run lists all.`,
    unknown.length > 0 &&
      `Nothing waits for these dependencies, because the file has no such task: ${oneLine(unknown.join(', '), 300)}.`,
  ].filter((notice) => notice !== false);
}
