import { defineOperation } from '@advisor-kit/runtime/operation';
import * as z from 'zod';
import { serve } from './serve.js';

export const operations = [
  defineOperation({
    command: 'hermes serve',
    summary: 'Answer the Hermes plugin on standard input and output',
    internal: true,
    input: z.object({}),
    async run(_, kit) {
      await serve(kit, process.stdin, process.stdout);
      return {};
    },
    render: () => '',
  }),
];
