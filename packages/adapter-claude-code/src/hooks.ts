import {
  conversationMarker,
  type HookHandler,
  type HookRow,
} from '@advisor-kit/runtime/agents/hooks';
import { prepareMarkerPath } from '@advisor-kit/runtime/agents/markers';
import { hookRows, hookSeconds } from '@advisor-kit/runtime/session/hook-rows';
import { hierarchyHooks } from './hierarchy-hooks.js';
import { host, rewakeMessage } from './paths.js';

/** Has Claude Code run its FileChanged hooks whenever this conversation's marker is written. */
const watchMarker: HookHandler = async ({ session_id, hook_event_name }, kit) => {
  if (typeof session_id !== 'string') return undefined;
  const watchPaths = [await prepareMarkerPath(kit, conversationMarker, session_id)];
  return { output: { hookSpecificOutput: { hookEventName: hook_event_name, watchPaths } } };
};

/** An idle conversation runs no other hook, so this is how a command in a terminal reaches it. */
const markerRow = (id: string, event: string): HookRow => ({
  id,
  event,
  gates: [{ always: true }],
  options: { timeout: hookSeconds.quick },
  load: async () => watchMarker,
});

const options = {
  asyncRewake: true,
  timeout: hookSeconds.waiter,
  rewakeMessage,
  rewakeSummary: 'A message from the advisor',
};

const events = {
  opened: 'SessionStart',
  prompt: 'UserPromptSubmit',
  stop: 'Stop',
  closed: 'SessionEnd',
  beforeTool: 'PreToolUse',
  afterTool: 'PostToolUse',
  afterFailedTool: 'PostToolUseFailure',
  dialog: 'PermissionRequest',
  questionTool: 'AskUserQuestion',
  // A waiter is used up by waking the worker, so every event offers another. Only one stays.
  waiters: [
    { id: 'wait-marker', event: 'FileChanged', options },
    { id: 'wait-open', event: 'SessionStart', options },
    { id: 'wait-prompt', event: 'UserPromptSubmit', options },
    { id: 'wait-stop', event: 'Stop', options },
    { id: 'wait-failure', event: 'StopFailure', options },
  ],
};

/** Install writes these rows into the plugin, and the hook entry routes by them. */
export const hooks: readonly HookRow[] = [
  ...hookRows(host, events, async () => (await import('./conversation.js')).claudeCode),
  markerRow('watch-open', 'SessionStart'),
  markerRow('watch-moved', 'CwdChanged'),
  ...hierarchyHooks,
];
