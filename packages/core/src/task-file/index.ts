// Loads a Markdown parser: import it only where a task file is read.
export {
  type LeftOut,
  readTaskFile,
  type TaskEntry,
  type TaskList,
} from './read.js';
