import { plural } from '@advisor-kit/core';
import { forgetOutages } from '@advisor-kit/runtime/advisor';
import { defineOperation } from '@advisor-kit/runtime/operation';
import * as z from 'zod';

export const operations = [
  defineOperation({
    command: 'quota clear',
    summary: 'Forget recorded usage limits, after you bought more quota or changed accounts',
    input: z.object({}),
    run: async (_, kit) => ({ cleared: await forgetOutages(kit) }),
    render: ({ cleared }) => `Forgot ${plural(cleared, 'usage limit')}.`,
  }),
];
