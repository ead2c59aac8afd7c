import { exitCodes, oneLine, shellWord } from '@advisor-kit/core';
import { agents } from '@advisor-kit/core/rules/agents';
import * as z from 'zod';
import { record } from '../system/journal.js';
import { defineOperation } from '../system/operation.js';
import { checkCommand } from './check.js';
import { allowBlockedCommand, switchGuard } from './state.js';

/** One word is a whole line. Among several, one with spaces was quoted when it was typed. */
const lineOf = (words: string[]) =>
  words.map((word) => (words.length > 1 && /\s/.test(word) ? shellWord(word) : word)).join(' ');

const switchTo = (word: 'on' | 'off', summary: string, done: string) =>
  defineOperation({
    command: `guard ${word}`,
    summary,
    input: z.object({}),
    async run(_, kit) {
      await switchGuard(kit, word === 'on');
      await record(kit, { mode: 'guard', event: word, text: `The guard was turned ${word}.` });
      return { on: word === 'on' };
    },
    render: () => done,
  });

export const operations = [
  defineOperation({
    command: 'guard check',
    summary: 'Say whether the guard would block a command here; runs nothing and calls no model',
    input: z.object({
      command: z
        .array(z.string())
        .min(1)
        .describe('the command line, in quotes or after --; one that is too long is blocked'),
    }),
    positionals: ['command'],
    async run({ command: words }, kit) {
      const finding = await checkCommand(kit, lineOf(words));
      return { decision: finding ? ('hold' as const) : ('pass' as const), ...finding };
    },
    render: ({ kind, reason, instead }) =>
      reason ? `blocked (${kind}): ${oneLine(reason)}\nA safer way: ${instead}` : 'pass',
    exitCode: ({ decision }) => (decision === 'hold' ? exitCodes.stoppedByRule : exitCodes.done),
  }),
  switchTo(
    'on',
    'Guard every conversation, not only the led ones',
    [
      'The guard is on in every conversation that runs the hooks of `advisor install`. `advisor doctor` says whether they run.',
      ...agents.flatMap(({ name, unguarded }) =>
        unguarded ? `It cannot see ${name} ${unguarded}.` : [],
      ),
    ].join('\n'),
  ),
  switchTo(
    'off',
    'Guard only the led conversations',
    'The guard is off, except in led conversations. The setting guard.pass lifts its rules there.',
  ),
  defineOperation({
    command: 'guard allow',
    summary: 'Let a blocked command through once',
    input: z.object({
      id: z.string().trim().toLowerCase().min(1).max(40).describe('its id in `advisor status`'),
    }),
    positionals: ['id'],
    async run({ id }, kit) {
      const { command, cwd, lead, session } = await allowBlockedCommand(kit, id);
      const text = `${id}: you allowed \`${command}\` once.`;
      await record(
        { ...kit, cwd },
        { mode: 'guard', event: 'allowed', run: lead ?? session, text },
      );
      return { id, command, cwd, lead };
    },
    render: ({ command, cwd, lead }) =>
      [
        `This may run once, in ${cwd}:`,
        `  ${command}`,
        lead
          ? `Tell the worker to run it again. If the lead waits for you: advisor lead answer "Run it again" --lead ${lead}`
          : 'Tell the worker to run it again.',
      ].join('\n'),
  }),
];
