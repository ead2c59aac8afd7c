export {
  collectDiff,
  deniedGlobs,
  deniedMatcher,
  describeDiff,
  type GitResult,
  git,
  readAttachment,
  resolveFileArgument,
  type WorkingDiff,
} from '../workspace/index.js';
