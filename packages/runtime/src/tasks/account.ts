// Tells the user how their sources were read.
import type { TaskList } from './load.js';
import { leftOutNotice, type TaskPreview } from './task-list.js';

export { renderTaskPreview } from './task-list.js';

export function previewOf({ sources }: TaskList, _landed?: ReadonlySet<string>): TaskPreview {
  return {
    taskFile: sources[0]?.taskFile ?? '',
    tasks: sources.flatMap(({ tasks }) => tasks),
    leftOut: sources.flatMap(({ leftOut }) => leftOut),
  };
}

export const startNotices = ({ sources }: TaskList): string[] => sources.flatMap(leftOutNotice);
