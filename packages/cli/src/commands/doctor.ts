import { exitCodes, plural } from '@advisor-kit/core';
import type { Check } from '@advisor-kit/runtime/agents/adapter';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import * as z from 'zod';
import { backendSections } from '../doctor/backends.js';
import { hostSections } from '../doctor/hosts.js';

type Finding = Check & { subject: string };

const line = ({ state, name, detail, fix }: Check) =>
  `  ${state.padEnd(4)}  ${name}: ${detail}${fix ? `\n        ${fix}` : ''}`;

function render({ checks }: { ok: boolean; checks: Finding[] }): string {
  const sections = [...new Set(checks.map(({ subject }) => subject))].map((subject) =>
    [subject, ...checks.filter((check) => check.subject === subject).map(line)].join('\n'),
  );
  const count = (state: Check['state']) => checks.filter((check) => check.state === state).length;
  const total = `${plural(count('fail'), 'problem')}, ${plural(count('warn'), 'warning')}.`;
  return [...sections, total].join('\n\n');
}

export const operations = [
  defineOperation({
    command: 'doctor',
    summary: 'Check each host and backend, and say how to fix what is wrong',
    input: z.object({
      live: z.boolean().optional().describe('also make one short, paid call to each backend'),
    }),
    userOnly: ['live'],
    async run({ live = false }, kit) {
      kit.progress('Checking');
      const sections = await Promise.all([hostSections(kit), backendSections(kit, live)]);
      const checks = sections
        .flat()
        .flatMap(({ subject, checks }) => checks.map((check): Finding => ({ subject, ...check })));
      return { ok: checks.every(({ state }) => state !== 'fail'), checks };
    },
    render,
    exitCode: ({ ok }) => (ok ? exitCodes.done : exitCodes.failed),
  }),
];
