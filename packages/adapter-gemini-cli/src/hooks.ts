import { installRules } from '@advisor-kit/core/rules/install';
import type { HookRow } from '@advisor-kit/runtime/agents/hooks';
import { conversationGates, hookRows, hookSeconds } from '@advisor-kit/runtime/session/hook-rows';
import { host } from './paths.js';

const conversation = () => import('./conversation.js');

const events = {
  opened: 'SessionStart',
  prompt: 'BeforeAgent',
  closed: 'SessionEnd',
  beforeTool: 'BeforeTool',
  afterTool: 'AfterTool',
  questionTool: '^ask_user$',
};

export const hooks: readonly HookRow[] = [
  ...hookRows(host, events, async () => (await conversation()).geminiCli),
  {
    id: 'stop',
    event: 'AfterAgent',
    gates: conversationGates,
    options: { timeout: hookSeconds.step },
    load: async () => (await conversation()).afterAgent,
  },
  {
    id: 'caller',
    event: 'BeforeTool',
    matcher: `^mcp_${installRules.serverName}_`,
    gates: [{ always: true }],
    options: { timeout: hookSeconds.quick },
    load: async () => (await conversation()).beforeOurTool,
  },
];
