import {
  type AdvisorError,
  errorCodeOf,
  failed,
  isAdvisorError,
  messageOf,
} from '@advisor-kit/core';
import { failureRules } from '@advisor-kit/core/rules/failures';
import type { Kit } from './kit.js';

export const inHostSandbox = (env: Kit['env']): boolean =>
  failureRules.sandbox.variables.some((name) => env[name]);

/** Any error as one for the user: an expected one, a fault of the machine, or a bug of ours. */
export function explain(error: unknown, kit: Kit): AdvisorError {
  if (isAdvisorError(error)) return error;
  if (kit.signal.aborted) return failed('cancelled', 'Cancelled.', 'Run it again when ready.');
  // Node has the second code for calls such as `os.uptime()`, which a sandbox may refuse.
  if (/^(E[A-Z]+|ERR_SYSTEM_ERROR)$/.test(errorCodeOf(error) ?? '')) {
    return failed(
      'system_error',
      messageOf(error),
      inHostSandbox(kit.env)
        ? failureRules.sandbox.remedy
        : 'Check that path, its permissions and the free space. ADVISOR_HOME moves the state.',
    );
  }
  return failed(
    'internal_error',
    `advisor-kit hit a bug: ${(kit.env.ADVISOR_DEBUG && (error as Error)?.stack) || messageOf(error)}`,
    'Please report it, with the output of the same command under ADVISOR_DEBUG=1.',
  );
}
