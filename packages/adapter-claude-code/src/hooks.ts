import type { HookRow } from '@advisor-kit/runtime/adapter';
import { conversationRows } from './conversation/rows.js';
import { hierarchyHooks } from './hierarchy/rows.js';

/** Install writes these rows into the plugin, and the hook entry routes by them. */
export const hooks: readonly HookRow[] = [...conversationRows, ...hierarchyHooks];
