import { guardRow, type HookRow, watchRows } from '@advisor-kit/runtime/adapter';
import { conversationRows } from './conversation/rows.js';
import { hierarchyHooks } from './hierarchy/rows.js';
import { host } from './places.js';

const guard = guardRow(host, 'PreToolUse', async () =>
  (await import('@advisor-kit/runtime/hooks')).onCommand(
    (await import('./conversation/host.js')).claudeCode,
  ),
);

const watch = watchRows(
  {
    finished: 'PostToolUse',
    failed: 'PostToolUseFailure',
    dialog: 'PermissionRequest',
    question: { event: 'PreToolUse', tool: 'AskUserQuestion' },
  },
  async (flow) =>
    (await import('@advisor-kit/runtime/hooks'))[flow](
      (await import('./conversation/host.js')).claudeCode,
    ),
);

/** Install writes these rows into the plugin, and the hook entry routes by them. */
export const hooks: readonly HookRow[] = [...conversationRows, ...hierarchyHooks, guard, ...watch];
