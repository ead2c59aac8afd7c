import { readTaskFile, type TaskEntry } from '../task-file/index.js';

/** @deprecated Use `advisor lead start --dry-run --json`, which also tells what was left out. */
export const parseTaskFile = (source: string): TaskEntry[] => readTaskFile(source).entries;
