import type { HookRow } from '@advisor-kit/runtime/adapter';
import { subagentHooks } from './subagent/hooks.js';

/** Install writes these rows into `hooks.json`, and the hook entry routes by them. */
export const hooks: readonly HookRow[] = [...subagentHooks];
