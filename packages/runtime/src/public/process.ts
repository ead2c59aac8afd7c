export {
  findProgram,
  type RunOptions,
  type RunResult,
  runProcess,
} from '../platform/process/index.js';
