import { conversationGates as gates, hookRules } from '@advisor-kit/core/hooks';
import type { HookRow } from '@advisor-kit/runtime/adapter';
import { waiterId } from '../places.js';

type Flow = 'onSessionStart' | 'onPrompt' | 'onStop' | 'onInterrupt' | 'onSessionEnd' | 'onWait';

const { timeoutSeconds } = hookRules;

function row(
  id: string,
  event: string | undefined,
  flow: Flow,
  options?: HookRow['options'],
): HookRow {
  const load = async () =>
    (await import('@advisor-kit/runtime/hooks'))[flow]((await import('./host.js')).codex);
  return { id, event, gates, options, load };
}

export const conversationRows: readonly HookRow[] = [
  row('open', 'SessionStart', 'onSessionStart', { timeout: timeoutSeconds.prompt }),
  row('prompt', 'UserPromptSubmit', 'onPrompt', { timeout: timeoutSeconds.prompt }),
  row('stop', 'Stop', 'onStop', { timeout: timeoutSeconds.stop, statusMessage: 'advisor-kit' }),
  row('interrupt', 'Interrupt', 'onInterrupt', { timeout: timeoutSeconds.closing }),
  row('close', 'SessionEnd', 'onSessionEnd', { timeout: timeoutSeconds.closing }),
  row(waiterId, undefined, 'onWait'),
];
