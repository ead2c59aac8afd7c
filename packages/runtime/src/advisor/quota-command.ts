import { plural } from '@advisor-kit/core';
import * as z from 'zod';
import { defineOperation } from '../system/operation.js';
import { clearLimits } from './track-record.js';

export const operations = [
  defineOperation({
    command: 'quota clear',
    summary: 'Try every model again, after you bought quota, changed accounts or mended a fault',
    input: z.object({}),
    run: async (_, kit) => ({ cleared: await clearLimits(kit) }),
    render: ({ cleared }) =>
      `Forgot ${plural(cleared, 'usage limit')}. Every model may be called again.`,
  }),
];
