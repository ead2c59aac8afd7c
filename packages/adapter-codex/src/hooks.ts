import type { HookRow } from '@advisor-kit/runtime/agents/hooks';
import { hookRows } from '@advisor-kit/runtime/session/hook-rows';
import { hierarchyHooks } from './hierarchy-hooks.js';
import { host, waiterId } from './paths.js';
import { subagentHooks } from './subagent-hooks.js';

const events = {
  opened: 'SessionStart',
  prompt: 'UserPromptSubmit',
  stop: 'Stop',
  interrupted: 'Interrupt',
  closed: 'SessionEnd',
  beforeTool: 'PreToolUse',
  afterTool: 'PostToolUse',
  dialog: 'PermissionRequest',
  questionTool: 'request_user_input',
  waiters: [{ id: waiterId }],
};

const conversationHooks = hookRows(
  host,
  events,
  async () => (await import('./conversation.js')).codex,
);

/**
 * Install writes these rows into `hooks.json`, and the hook entry routes by them. Codex trusts a
 * hook by its place among those of its event, so a released row must keep that place.
 */
export const hooks: readonly HookRow[] = [
  ...subagentHooks,
  ...conversationHooks.filter(({ id }) => id === 'prompt'),
  ...hierarchyHooks,
  ...conversationHooks.filter(({ id }) => id !== 'prompt'),
];
