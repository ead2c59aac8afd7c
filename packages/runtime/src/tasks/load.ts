// Reads the user's sources into one list of tasks.
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import type { Backlog, ListedTask } from './task.js';
import { previewTasks, type TaskPreview } from './task-list.js';

export interface TaskList extends Backlog {
  sources: TaskPreview[];
}

export async function loadTasks(kit: Kit, given: readonly string[]): Promise<TaskList> {
  const sources = await Promise.all(given.map((file) => previewTasks(kit, file)));
  const tasks: ListedTask[] = [];
  for (const { taskFile: source, tasks: listed } of sources) {
    const before = tasks.length;
    for (const { id, label, title, details, under, state, dependsOn = [], line } of listed) {
      tasks.push({
        ...{ id: before + id, label, title, details, under, source, line },
        key: digest([...under, title, details].join('\n')).slice(0, 12),
        needs: state === 'open' ? dependsOn.map((it) => before + it) : [],
        done: state === 'ticked',
        ...{ criteria: [], context: [], files: [] },
      });
    }
  }
  return { tasks, context: [], sources };
}
