import { badInput, exitCodes, failed, stoppedByRule } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import * as z from 'zod';
import { briefFlags, limitsIn, text } from '../lead/flags.js';
import type { Kit } from '../system/kit.js';
import { defineOperation } from '../system/operation.js';
import { tasksFlag } from '../tasks/schemas.js';
import { branchOperations } from './branch-commands.js';
import { runFlags, userOnlyRunFlags } from './flags.js';
import { exitCodeOf, renderOutcome } from './summary.js';
import { taskOperations } from './task-commands.js';
import type { Wanted } from './terminal.js';

const { limits } = leadRules;

const input = z.object({
  tasks: tasksFlag,
  goal: text(limits.goal)
    .optional()
    .describe('the outcome that you want; without --tasks, it is the only task'),
  dryRun: briefFlags.dryRun,
  resume: z
    .boolean()
    .optional()
    .describe("go on with this repository's latest run, or with the one named"),
  retry: z.boolean().optional().describe('with --resume, try every parked task again'),
  id: text(200).optional().describe('with --resume, the id or branch of a run'),
  ...runFlags,
});

type Flags = z.output<typeof input>;

function checkUsage(flags: Flags): void {
  const help = 'See `advisor run --help`.';
  const fixed = (['tasks', 'goal', 'worker', 'branch'] as const).find((name) => flags[name]);
  if (flags.resume && (fixed || flags.dryRun)) {
    const remedy = 'Leave it out. To change the tasks, edit their file.';
    throw badInput('bad_usage', `--${fixed ?? 'dry-run'} cannot be used with --resume.`, remedy);
  }
  if (flags.resume) return;
  if (flags.retry)
    throw badInput('bad_usage', '--retry needs --resume.', 'Run `advisor run --resume --retry`.');
  if (flags.id) {
    const remedy =
      'Pass a task file as --tasks FILE, a goal as --goal "TEXT", and a run as --resume ID.';
    throw badInput('bad_usage', 'An argument has no flag before it.', remedy);
  }
  if (!flags.tasks && !flags.goal)
    throw badInput('bad_usage', 'A run needs --tasks FILE or --goal TEXT.', help);
  if (flags.dryRun && !flags.tasks) {
    throw badInput('no_tasks', '--dry-run shows how a task list is read.', 'Add --tasks FILE.');
  }
}

/** Starts or resumes a run, shows it while it lasts, and returns its outcome. */
export async function runWith(
  kit: Kit,
  flags: z.output<z.ZodObject<typeof runFlags>>,
  what: Wanted,
) {
  if (kit.caller === 'agent') {
    throw stoppedByRule(
      'user_only',
      'A run starts a worker that asks no permission, so only the user may start one, and this call comes from an agent.',
      'Ask the user to run the command in their own terminal.',
    );
  }
  if (process.platform === 'win32') {
    throw failed(
      'unsupported_system',
      'A run needs a POSIX shell, which Windows lacks.',
      'Run it inside WSL.',
    );
  }
  const { via, model, effort, baseUrl, setup, redStart, allow, jobs, writable, worker, branch } =
    flags;
  return (await import('./terminal.js')).runInTerminal(kit, {
    ...{ ...what, setup, redStart, allow, jobs, writable, worker, branch },
    detach: flags.detach,
    sandbox: flags.noSandbox ? false : undefined,
    constraints: flags.constraint,
    checks: flags.check,
    models: flags.workerModel,
    limits: limitsIn(flags),
    choice: { via, model, effort, baseUrl },
  });
}

async function run(flags: Flags, kit: Kit) {
  checkUsage(flags);
  const { tasks: sources, goal, resume, id, retry } = flags;
  if (!flags.dryRun || !sources) return runWith(kit, flags, { sources, goal, resume, id, retry });
  return (await import('./dry-run.js')).dryRun(kit, sources);
}

export const operations = [
  defineOperation({
    command: 'run',
    summary: 'Work through tasks unattended, and leave a branch of checked commits',
    input,
    positionals: ['id'],
    userOnly: [...userOnlyRunFlags],
    run,
    render: (output) =>
      'dryRun' in output ? `${output.preview}\nNothing was started.` : renderOutcome(output),
    exitCode: (output) => ('dryRun' in output ? exitCodes.done : exitCodeOf(output)),
  }),
  ...taskOperations,
  ...branchOperations,
];
