import { conversationGates as gates } from '@advisor-kit/core/hooks';
import { hookRules } from '@advisor-kit/core/rules/hooks';
import { guardRow, type HookRow, watchRows } from '@advisor-kit/runtime/agents/hooks';
import { hierarchyHooks } from './hierarchy-hooks.js';
import { host, waiterId } from './paths.js';
import { subagentHooks } from './subagent-hooks.js';

type Flow = 'onSessionStart' | 'onPrompt' | 'onStop' | 'onInterrupt' | 'onSessionEnd' | 'onWait';

const { timeoutSeconds } = hookRules;

function row(
  id: string,
  event: string | undefined,
  flow: Flow,
  options?: HookRow['options'],
): HookRow {
  const load = async () =>
    (await import('@advisor-kit/runtime/drivers/hooks/index'))[flow](
      (await import('./conversation.js')).codex,
    );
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

const guard = guardRow(host, 'PreToolUse', async () =>
  (await import('@advisor-kit/runtime/session/tool-hooks')).onCommand(
    (await import('./conversation.js')).codex,
  ),
);

const watch = watchRows(
  {
    finished: 'PostToolUse',
    dialog: 'PermissionRequest',
    question: { event: 'PreToolUse', tool: 'request_user_input' },
  },
  async (flow) =>
    (await import('@advisor-kit/runtime/drivers/hooks/index'))[flow](
      (await import('./conversation.js')).codex,
    ),
);

/** Install writes these rows into `hooks.json`, and the hook entry routes by them. */
export const hooks: readonly HookRow[] = [
  ...subagentHooks,
  ...conversationRows,
  ...hierarchyHooks,
  guard,
  ...watch,
];
