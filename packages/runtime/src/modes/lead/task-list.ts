import { badInput, formatCount } from '@advisor-kit/core';
import { leadRules, parseTaskFile, type TaskEntry } from '@advisor-kit/core/lead';
import { readUserFile } from '../../platform/store/files.js';

const { limits } = leadRules;

/** An empty list is refused, so that a file caught in the middle of a save cannot end a run. */
export async function readTaskList(path: string): Promise<TaskEntry[]> {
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
  const entries = parseTaskFile(text);
  if (entries.length === 0) {
    throw badInput(
      'no_tasks',
      `The task file ${path} lists no tasks.`,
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
  return entries;
}
