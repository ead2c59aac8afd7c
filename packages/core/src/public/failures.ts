export {
  type Cause,
  describeFailure,
  type Failure,
  type FailureCode,
  failureRules,
  inCodexSandbox,
  recogniseFailure,
  resetTimeIn,
  retryTimeIn,
} from '../failures/index.js';
