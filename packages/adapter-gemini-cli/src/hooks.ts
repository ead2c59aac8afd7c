import { conversationGates as gates } from '@advisor-kit/core/hooks';
import { installRules } from '@advisor-kit/core/install/index';
import { hookRules } from '@advisor-kit/core/rules/hooks';
import { guardRow, type HookRow, watchRows } from '@advisor-kit/runtime/agents/hooks';
import { host } from './paths.js';

const { timeoutSeconds } = hookRules;
const handlers = async () => (await import('./conversation.js')).handlers;

const row = (
  id: keyof Awaited<ReturnType<typeof handlers>>,
  event: string,
  timeout: number,
): HookRow => ({
  id,
  event,
  gates,
  options: { timeout },
  load: async () => (await handlers())[id],
});

export const hooks: readonly HookRow[] = [
  row('open', 'SessionStart', timeoutSeconds.prompt),
  // A typed `advisor lead resume` takes the lead's step here, as no waiter can.
  row('prompt', 'BeforeAgent', timeoutSeconds.stop),
  row('stop', 'AfterAgent', timeoutSeconds.stop),
  row('close', 'SessionEnd', timeoutSeconds.closing),
  guardRow(host, 'BeforeTool', async () => (await handlers()).guard),
  ...watchRows(
    { finished: 'AfterTool', question: { event: 'BeforeTool', tool: '^ask_user$' } },
    async (flow) =>
      (await import('@advisor-kit/runtime/drivers/hooks/index'))[flow](
        (await import('./conversation.js')).geminiCli,
      ),
  ),
  {
    ...row('caller', 'BeforeTool', timeoutSeconds.prompt),
    matcher: `^mcp_${installRules.serverName}_`,
    gates: [{ always: true }],
  },
];
