import { messageOf } from '@advisor-kit/core';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import * as z from 'zod';
import { hosts, installedAdapters, requireAdapter } from '../adapters.js';
import type { ListOperations } from '../mcp.js';

export const mcpCommand = (allOperations: ListOperations) =>
  defineOperation({
    command: 'mcp',
    summary: "Serve the kit's tools over MCP, on standard input and output",
    input: z.object({
      host: z.enum(hosts).optional().describe('the host that starts this server'),
    }),
    async run({ host }, kit) {
      const adapters = host ? [await requireAdapter(kit, host)] : await installedAdapters(kit);
      const { serve } = await import('../mcp.js');
      const started =
        host &&
        adapters[0]?.hostStarted?.(kit).catch((error: unknown) => kit.warn(messageOf(error)));
      await Promise.all([serve(kit, adapters, allOperations), started]);
      return {};
    },
    render: () => '',
  });
