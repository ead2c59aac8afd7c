// Has the advisor turn a goal into a task list that the user can edit.
import { access, constants } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  badInput,
  failed,
  fenced,
  isAdvisorError,
  oneLine,
  shellWord,
  stoppedByRule,
} from '@advisor-kit/core';
import type { Choice } from '@advisor-kit/core/pairing';
import { taskRules } from '@advisor-kit/core/rules/tasks';
import type { Settings } from '@advisor-kit/core/settings';
import { inDependencyOrder } from '@advisor-kit/core/task-graph';
import * as z from 'zod';
import { ask } from '../advisor/ask.js';
import { missingFolders, writeWholeFile } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { readAttachment } from '../workspace/files.js';
import { suggestionsFor } from '../workspace/suggestions.js';
import { tierFrom } from './entry.js';
import { readMarkdown } from './markdown.js';

const rules = taskRules.draft;

const line = (max: number) =>
  z
    .string()
    .max(max)
    .overwrite((text) => oneLine(text));
const taskId = z.union([line(100).min(1), z.number()]).transform(String);

const planSchema = z.object({
  questions: z.array(line(2000)).max(20).default([]),
  tasks: z
    .array(
      z.object({
        id: taskId,
        title: line(300).min(1),
        details: z.string().trim().max(10_000).default(''),
        needs: z.array(taskId).default([]),
        files: z.array(line(300)).max(100).default([]),
        check: z.string().trim().max(2000).regex(/^.*$/, 'a check is one line').optional(),
        tier: z.string().describe('fast or capable').transform(tierFrom).optional(),
      }),
    )
    .max(rules.maxTasks),
});

type Plan = z.output<typeof planSchema>;

function faultOf({ tasks, questions }: Plan): string | undefined {
  if (tasks.length + questions.length === 0) return 'It has no task and no question.';
  try {
    inDependencyOrder(tasks);
    return undefined;
  } catch (error) {
    if (isAdvisorError(error)) return `${error.message} ${error.remedy}`;
    throw error;
  }
}

/** In an order that can be worked through, with ids that a Markdown list can hold. */
function numbered(tasks: Plan['tasks']): Plan['tasks'] {
  const ordered = inDependencyOrder(tasks);
  if (tasks.every(({ id }) => /^T\d{1,4}$/.test(id))) return ordered;
  const idOf = (old: string) => `T${ordered.findIndex(({ id }) => id === old) + 1}`;
  return ordered.map((it) => ({ ...it, id: idOf(it.id), needs: it.needs.map(idOf) }));
}

function inCode(text: string): string {
  const ticks = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((it) => it.length)) + 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `\`${text}\``;
}

/** `quoted` puts all that a model or a user wrote in code, where it cannot pass for a task or a field. */
function planText(goal: string, from: string | undefined, plan: Plan, quoted: boolean): string {
  const block = (text: string) => (quoted && text ? fenced(text) : text);
  const items = plan.tasks.map(({ id, title, details, needs, files, check, tier }) => {
    const lines = [
      block(details),
      `Needs: ${[...new Set(needs)].join(', ') || 'nothing'}`,
      files.length > 0 && `Files: ${files.map(inCode).join(', ')}`,
      tier && `Tier: ${tier}`,
      check && `Check: ${inCode(check)}`,
    ];
    const body = lines
      .filter(Boolean)
      .join('\n')
      .replace(/^(?=.)/gm, '  ');
    return `- [ ] ${id} ${quoted ? title.replace(/[[\]()~]/g, '\\$&') : title}\n${body}`;
  });
  const questions = [
    '## Questions',
    'Write your answers below the questions. The worker and the advisor read them.',
    block(plan.questions.map((it, at) => `${at + 1}. ${it}`).join('\n')),
  ];
  const parts = [
    '# Plan',
    ...(plan.questions.length > 0 ? questions : []),
    '## Goal',
    block(goal),
    ...(from ? [`The specification is in ${inCode(from)}.`] : []),
    '## Tasks',
    ...items,
  ];
  return `${parts.join('\n\n')}\n`;
}

/** A run must find in the file just what the advisor planned. */
function readsAsPlanned(text: string, { tasks }: Plan): boolean {
  const { entries, leftOut } = readMarkdown(text, 'The plan');
  const read = entries.map(({ label, state, needs, check, tier, stage }) => {
    const ids = needs.map((it) => (typeof it === 'string' ? it : it.label));
    return [label, state.kind, new Set(ids), check, tier, stage];
  });
  const planned = tasks.map(({ id, needs, check, tier }) => {
    return [id, 'open', new Set(needs), check || undefined, tier, undefined];
  });
  return leftOut.length === 0 && isDeepStrictEqual(read, planned);
}

/** Before anything is spent. */
async function refuseUnwritable(path: string): Promise<void> {
  const [outermost] = missingFolders(path);
  if (!outermost) {
    throw badInput(
      'file_exists',
      `${path} exists already.`,
      'Name a new file, or remove that one.',
    );
  }
  await access(`${dirname(outermost)}/.`, constants.W_OK).catch(() => {
    throw badInput('unwritable_file', `Cannot write ${path}.`, 'Name a file in a folder of yours.');
  });
}

/** With the project's usual setup and check, unless the user has saved their own. */
function runCommand(kit: Kit, settings: Settings, file: string): string {
  const { setup, check } = (settings.checks.length === 0 && suggestionsFor(kit.cwd)) || {};
  const flags = [setup && !settings.setup && `--setup "${setup}"`, check && `--check "${check}"`];
  return [`advisor run --tasks ${shellWord(file)}`, ...flags].filter(Boolean).join(' ');
}

interface DraftRequest {
  goal: string;
  from?: string;
  out: string;
  choice: Choice;
}

export async function draftPlan(kit: Kit, { goal, from, out, choice }: DraftRequest) {
  const file = resolve(kit.cwd, out);
  await refuseUnwritable(file);
  const settings = await loadSettings(kit);
  const spec = from === undefined ? undefined : await readAttachment(kit, settings, from);
  kit.progress('The advisor is reading the repository');
  const answer = await ask(kit, settings, {
    mode: 'plan',
    brief: rules.brief,
    prompt: [
      `The goal:\n${fenced(goal)}`,
      ...(spec ? [`The specification, ${spec.path}:\n${fenced(spec.text)}`] : []),
      ...(settings.checks.length > 0
        ? [`The project's checks: ${settings.checks.join('; ')}`]
        : []),
    ].join('\n\n'),
    schema: planSchema,
    check: faultOf,
    choice,
    byHand: kit.caller === 'user',
    timeoutMs: rules.timeoutSeconds * 1000,
    maxToolCalls: rules.maxToolCalls,
  });
  if (!answer.ok) {
    const { code, message, remedy } = answer.failure;
    throw (code.startsWith('budget_') ? stoppedByRule : failed)(code, message, remedy);
  }
  const plan = { questions: answer.value.questions, tasks: numbered(answer.value.tasks) };
  const plain = planText(goal, spec?.path, plan, false);
  const isFaithful = plan.tasks.length > 0 && readsAsPlanned(plain, plan);
  await writeWholeFile(file, isFaithful ? plain : planText(goal, spec?.path, plan, true), 0o644);
  const { advisor, usage, durationMs } = answer;
  const command = runCommand(kit, settings, file);
  return { file, ...plan, command, usage: { ...usage, model: advisor.model, durationMs } };
}
