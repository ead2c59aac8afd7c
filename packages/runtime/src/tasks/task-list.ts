import { badInput, formatCount, oneLine, plural } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { taskName } from '../lead/tasks.js';
import { readUserFile } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { resolveFileArgument } from '../workspace/files.js';
import type { LeftOut, TaskEntry, TaskList } from './markdown.js';

const { limits } = leadRules;

/** An empty list is refused, so that a file caught in the middle of a save cannot end a run. */
async function readWhole(path: string): Promise<TaskList> {
  const text = await readUserFile(path, limits.taskFileBytes);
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
  const list = (await import('./markdown.js')).readTaskFile(text);
  const { entries, leftOut } = list;
  if (entries.length === 0) {
    const first = leftOut.find(({ skipped }) => skipped);
    throw badInput(
      'no_tasks',
      `The task file ${path} lists no tasks.${first ? ` Line ${first.line} is left out: ${first.why}.` : ''}`,
      'Write one on each line, as in "- [ ] Add a login page".',
    );
  }
  if (entries.length > limits.tasks) {
    throw badInput(
      'too_many_tasks',
      `${path} lists ${formatCount(entries.length)} tasks; the limit is ${formatCount(limits.tasks)}.`,
      'Split the file.',
    );
  }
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
    const { state, title, line, details, parent, dependsOn = [] } = task;
    const facts = [
      `line ${line}`,
      details && `${plural(details.split('\n').length, 'line')} of details`,
      parent && `part of ${parent}`,
      dependsOn.length > 0 && `after ${dependsOn.join(' and ')}`,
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

/** One sentence for the start of a lead, if something that looks like a task is left out. */
export function leftOutNotice({ leftOut }: Pick<TaskList, 'leftOut'>): string[] {
  const skipped = leftOut.filter((it) => it.skipped);
  const some = skipped.slice(0, 3).map(({ line, why }) => `line ${line} (${why})`);
  const count = plural(skipped.length, 'item');
  return some.length > 0
    ? [`Left out: ${count}, as at ${some.join(', ')}. --dry-run lists all.`]
    : [];
}
