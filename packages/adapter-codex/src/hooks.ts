import type { HookRow } from '@advisor-kit/runtime/adapter';
import { conversationRows } from './conversation/rows.js';
import { hierarchyHooks } from './hierarchy/rows.js';
import { subagentHooks } from './subagent/hooks.js';

/** Install writes these rows into `hooks.json`, and the hook entry routes by them. */
export const hooks: readonly HookRow[] = [...subagentHooks, ...conversationRows, ...hierarchyHooks];
