import { guardRow, type HookRow, watchRows } from '@advisor-kit/runtime/adapter';
import { conversationRows } from './conversation/rows.js';
import { hierarchyHooks } from './hierarchy/rows.js';
import { host } from './places.js';
import { subagentHooks } from './subagent/hooks.js';

const guard = guardRow(host, 'PreToolUse', async () =>
  (await import('@advisor-kit/runtime/hooks')).onCommand(
    (await import('./conversation/host.js')).codex,
  ),
);

const watch = watchRows(
  {
    finished: 'PostToolUse',
    dialog: 'PermissionRequest',
    question: { event: 'PreToolUse', tool: 'request_user_input' },
  },
  async (flow) =>
    (await import('@advisor-kit/runtime/hooks'))[flow](
      (await import('./conversation/host.js')).codex,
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
