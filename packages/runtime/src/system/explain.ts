import {
  type AdvisorError,
  errorCodeOf,
  failed,
  isAdvisorError,
  messageOf,
} from '@advisor-kit/core';
import { inCodexSandbox } from '../advisor/failures.js';
import type { Kit } from './kit.js';

/** Tells the expected from the machine's faults and from our own. */
export function explain(error: unknown, kit: Kit): AdvisorError {
  if (isAdvisorError(error)) return error;
  if (kit.signal.aborted) return failed('cancelled', 'Cancelled.', 'Run it again when ready.');
  // Node has the second code for calls such as `os.uptime()`, which a sandbox may refuse.
  if (/^(E[A-Z]+|ERR_SYSTEM_ERROR)$/.test(errorCodeOf(error) ?? '')) {
    return failed(
      'system_error',
      messageOf(error),
      inCodexSandbox(kit.env)
        ? 'This shell is inside the Codex sandbox. Use the advisor-kit MCP tools instead.'
        : 'Check that path, its permissions and the free space. ADVISOR_HOME moves the state.',
    );
  }
  return failed(
    'internal_error',
    `advisor-kit hit a bug: ${(kit.env.ADVISOR_DEBUG && (error as Error)?.stack) || messageOf(error)}`,
    'Please report it, with the output of the same command under ADVISOR_DEBUG=1.',
  );
}
