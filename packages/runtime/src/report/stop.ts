import { plural } from '@advisor-kit/core';
import * as z from 'zod';
import { stopEverything } from '../lead/lifecycle.js';
import { defineOperation } from '../system/operation.js';

export const operations = [
  defineOperation({
    command: 'stop',
    summary: 'End everything now: leads, review, queued messages and calls in flight',
    input: z.object({}),
    tool: { name: 'stop', readOnly: true },
    run: (_, kit) => stopEverything(kit),
    render: ({ leads, review }) =>
      [
        leads.length > 0 ? `Stopped ${plural(leads.length, 'lead')}.` : 'No lead was active.',
        ...(review.length > 0 ? [`Turned review off in ${review.join(', ')}.`] : []),
        'Queued messages are dropped, and calls in flight are cancelled.',
      ].join('\n'),
  }),
];
