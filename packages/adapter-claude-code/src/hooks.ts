import { conversationMarker, conversationGates as gates } from '@advisor-kit/core/hooks';
import { hookRules } from '@advisor-kit/core/rules/hooks';
import {
  guardRow,
  type HookHandler,
  type HookRow,
  watchRows,
} from '@advisor-kit/runtime/agents/hooks';
import { prepareMarkerPath } from '@advisor-kit/runtime/agents/markers';
import { hierarchyHooks } from './hierarchy-hooks.js';
import { host, rewakeMessage } from './paths.js';

/** Has Claude Code run its FileChanged hooks whenever this conversation's marker is written. */
export const watchMarker: HookHandler = async ({ session_id, hook_event_name }, kit) => {
  if (typeof session_id !== 'string') return undefined;
  const watchPaths = [await prepareMarkerPath(kit, conversationMarker, session_id)];
  return { output: { hookSpecificOutput: { hookEventName: hook_event_name, watchPaths } } };
};

type Flow = 'onSessionStart' | 'onPrompt' | 'onStop' | 'onWait' | 'onSessionEnd';

const { timeoutSeconds } = hookRules;

function row(id: string, event: string, flow: Flow, options: HookRow['options']): HookRow {
  const load = async () =>
    (await import('@advisor-kit/runtime/drivers/hooks/index'))[flow](
      (await import('./conversation.js')).claudeCode,
    );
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
  load: async () => (await import('./hooks.js')).watchMarker,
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

const guard = guardRow(host, 'PreToolUse', async () =>
  (await import('@advisor-kit/runtime/session/tool-hooks')).onCommand(
    (await import('./conversation.js')).claudeCode,
  ),
);

const watch2 = watchRows(
  {
    finished: 'PostToolUse',
    failed: 'PostToolUseFailure',
    dialog: 'PermissionRequest',
    question: { event: 'PreToolUse', tool: 'AskUserQuestion' },
  },
  async (flow) =>
    (await import('@advisor-kit/runtime/drivers/hooks/index'))[flow](
      (await import('./conversation.js')).claudeCode,
    ),
);

/** Install writes these rows into the plugin, and the hook entry routes by them. */
export const hooks: readonly HookRow[] = [...conversationRows, ...hierarchyHooks, guard, ...watch2];
