import { plural } from '@advisor-kit/core';
import { forgetOutages } from '@advisor-kit/runtime/advisor';
import { defineOperation } from '@advisor-kit/runtime/operation';
import * as z from 'zod';

export const operations = [
  defineOperation({
    command: 'quota clear',
    summary: 'Try every model again, after you bought quota, changed accounts or mended a fault',
    input: z.object({}),
    run: async (_, kit) => ({ cleared: await forgetOutages(kit) }),
    render: ({ cleared }) =>
      `Forgot ${plural(cleared, 'usage limit')}. Every model may be called again.`,
  }),
];
