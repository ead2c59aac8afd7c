import { totalTokens, type Usage, unknownUsage } from '@advisor-kit/core';
import {
  type Cause,
  describeFailure,
  failureRules,
  inCodexSandbox,
} from '@advisor-kit/core/failures';
import type { BackendId } from '@advisor-kit/core/models';
import type { Kit } from '../../platform/kit.js';
import type { BackendResult } from './backend.js';

export function failedCall(
  kit: Pick<Kit, 'env'>,
  via: BackendId,
  cause: Cause,
  usage: Usage = unknownUsage,
): BackendResult {
  // Judged after the attempt: a command that the user let out of the sandbox may keep its marks.
  const sandboxed = inCodexSandbox(kit.env) && failureRules.sandbox.explains.includes(cause.code);
  const failure = describeFailure(via, sandboxed ? { code: 'sandboxed' } : cause);
  const free = failureRules.failures[failure.code].unbilled && totalTokens(usage) === 0;
  return { ok: false, failure, usage: free ? { ...usage, costUsd: 0 } : usage };
}
