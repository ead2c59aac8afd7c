import { conversationGates as gates, hookRules } from '@advisor-kit/core/hooks';
import type { HookRow } from '@advisor-kit/runtime/adapter';
import { rewakeMessage } from '../places.js';

type Flow = 'onSessionStart' | 'onPrompt' | 'onStop' | 'onWait' | 'onSessionEnd';

const { timeoutSeconds } = hookRules;

function row(id: string, event: string, flow: Flow, options: HookRow['options']): HookRow {
  const load = async () =>
    (await import('@advisor-kit/runtime/hooks'))[flow]((await import('./host.js')).claudeCode);
  return { id, event, gates, options, load };
}

/** A waiter is used up by waking the worker, so every event offers another. Only one stays. */
const waiter = (id: string, event: string) =>
  row(id, event, 'onWait', {
    asyncRewake: true,
    timeout: timeoutSeconds.waiter,
    rewakeMessage,
    rewakeSummary: 'A message from the advisor',
  });

/** An idle conversation runs no other hook, so this is how a command in a terminal reaches it. */
const watch = (id: string, event: string): HookRow => ({
  id,
  event,
  gates: [{ always: true }],
  options: { timeout: timeoutSeconds.prompt },
  load: async () => (await import('./watch-marker.js')).watchMarker,
});

export const conversationRows: readonly HookRow[] = [
  row('open', 'SessionStart', 'onSessionStart', { timeout: timeoutSeconds.prompt }),
  row('prompt', 'UserPromptSubmit', 'onPrompt', { timeout: timeoutSeconds.prompt }),
  row('stop', 'Stop', 'onStop', { timeout: timeoutSeconds.stop, statusMessage: 'advisor-kit' }),
  row('close', 'SessionEnd', 'onSessionEnd', { timeout: timeoutSeconds.closing }),
  watch('watch-open', 'SessionStart'),
  watch('watch-moved', 'CwdChanged'),
  waiter('wait-marker', 'FileChanged'),
  waiter('wait-open', 'SessionStart'),
  waiter('wait-prompt', 'UserPromptSubmit'),
  waiter('wait-stop', 'Stop'),
  waiter('wait-failure', 'StopFailure'),
];
