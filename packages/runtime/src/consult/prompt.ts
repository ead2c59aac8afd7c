// What to send to a task's advisor, and what to remember of it.
import { badInput, fenced, formatCount, keepEnds, oneLine } from '@advisor-kit/core';
import { consultRules } from '@advisor-kit/core/rules/consult';
import type { Settings } from '@advisor-kit/core/settings';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { redact } from '../system/redaction.js';
import type { Omission, Snapshot } from '../workspace/changed-files.js';
import { readAttachment } from '../workspace/files.js';
import { collectDiff, showChange } from '../workspace/show-change.js';
import { describeRecentTurn } from './recent-turn.js';
import type { ConsultTask, Moment } from './task.js';

export type FieldName =
  'objective' | 'question' | 'view' | 'evidence' | 'constraints' | 'uncertainty';

export interface Question extends Partial<Record<FieldName, string>> {
  question: string;
  files?: readonly string[];
  diff?: boolean;
  /** Attaches the branch's change since it left this ref, or else one commit. */
  base?: string;
  commit?: string;
  /** What was piped in. */
  input?: string;
}

/** One piece of a question: a field, a file or the diff. `key` names it across calls. */
interface Section {
  key: string;
  text: string;
}

/** A question with all its evidence read and redacted. */
export interface Material {
  question: string;
  fields: Section[];
  attachments: Section[];
  files: string[];
  omitted: Omission[];
  /** What the advisor's tools read, where that is not the work tree. */
  revision?: Snapshot;
}

export const promptCharacters = 700_000;

/** A branch or a commit, as a review would take it. */
async function committedWork(kit: Kit, settings: Settings, { base, commit }: Question) {
  if (base === undefined && commit === undefined) return undefined;
  if (base !== undefined && commit !== undefined) {
    throw badInput('bad_usage', '--base and --commit each name a change.', 'Pass one of them.');
  }
  const { readSubject } = await import('../review/subject.js');
  const { title, change, after } = await readSubject(kit, settings, { base, commit });
  if (change.files.length === 0) kit.warn(`There is no change in ${title}.`);
  const { text, omitted } = await showChange(kit, change);
  return { text: `The change in ${title}:\n${text}`, omitted, after };
}

export async function gatherMaterial(
  kit: Kit,
  settings: Settings,
  asked: Question,
): Promise<Material> {
  const fields: Section[] = [];
  for (const { name, label } of consultRules.fields) {
    const text = (await redact(kit, asked[name as FieldName] ?? '')).trim();
    if (text) fields.push({ key: name, text: `${label}: ${text}` });
  }
  const attachments: Section[] = [];
  const files: string[] = [];
  const attach = (section: Section) => {
    attachments.push(section);
    const length = [...fields, ...attachments].reduce((sum, { text }) => sum + text.length, 0);
    if (length <= promptCharacters) return;
    throw badInput(
      'question_too_large',
      `The question and its files pass the limit of ${formatCount(promptCharacters)} characters.`,
      'Attach fewer files: the advisor can read the others itself.',
    );
  };

  for (const given of asked.files ?? []) {
    const { path, text } = await readAttachment(kit, settings, given);
    if (files.includes(path)) continue;
    files.push(path);
    attach({ key: `file:${path}`, text: `File ${oneLine(path)}:\n${fenced(text)}` });
  }
  if (asked.input) {
    attach({ key: 'input', text: `Piped input:\n${fenced(await redact(kit, asked.input))}` });
  }
  const work = await committedWork(kit, settings, asked);
  if (work) attach({ key: 'commits', text: work.text });
  const diff = asked.diff ? await collectDiff(kit, settings) : undefined;
  if (diff) attach({ key: 'diff', text: diff.text });
  if (diff?.paths.length === 0) {
    kit.warn(
      'There are no uncommitted changes, so the diff is empty. For commits, pass --base or --commit.',
    );
  }
  const turn = await describeRecentTurn(kit, settings);
  if (turn) attach({ key: 'turn', text: turn });
  const question = await redact(kit, asked.question);
  const omitted = [work, diff].flatMap((it) => it?.omitted ?? []);
  const revision = asked.commit !== undefined && !diff ? work?.after : undefined;
  return { question, fields, attachments, files, omitted, revision };
}

const questionPrompt = (moment: Moment, sections: readonly Section[]) =>
  [`Moment: ${moment}`, ...sections.map(({ text }) => text)].join('\n\n');

/** Each part of the summary that a replacement advisor starts from is cut to this. */
const shortened = (text: string) => keepEnds(text, 4000);

const sectionsOf = ({ fields, attachments }: Material) => [...fields, ...attachments];
const isNew = (task: ConsultTask, { key, text }: Section) => task.seen[key] !== digest(text);

/** The advice already given, when the question brings nothing that the advisor has not seen. */
export const earlierAdvice = (task: ConsultTask, material: Material): string | undefined =>
  sectionsOf(material).some((section) => isNew(task, section))
    ? undefined
    : task.exchanges.at(-1)?.advice;

export function deltaPrompt(task: ConsultTask, moment: Moment, material: Material): string {
  const changed = (section: Section) => section.key === 'question' || isNew(task, section);
  return questionPrompt(moment, sectionsOf(material).filter(changed));
}

/** Everything, after a summary of the task so far if another advisor had it before. */
export function openingPrompt(task: ConsultTask, moment: Moment, material: Material): string {
  const prompt = questionPrompt(moment, sectionsOf(material));
  if (task.exchanges.length === 0) return prompt;
  const isRestated = (name: string) => material.fields.some(({ key }) => key === name);
  return [
    'You take over this task from an advisor that is no longer available. The task so far:',
    ...Object.entries(task.fields).flatMap(([name, text]) => (isRestated(name) ? [] : text)),
    ...(task.files.length > 0 ? [shortened(`Files involved: ${task.files.join(', ')}`)] : []),
    ...task.exchanges.map(
      ({ question, advice }) => `Earlier question: ${question}\nAdvice given: ${shortened(advice)}`,
    ),
    'The open question follows.',
    prompt,
  ].join('\n\n');
}

export function withExchange(task: ConsultTask, material: Material, advice: string): ConsultTask {
  const byKey = (sections: Section[], value: (text: string) => string) =>
    Object.fromEntries(sections.map(({ key, text }) => [key, value(text)]));
  return {
    ...task,
    seen: { ...task.seen, ...byKey(sectionsOf(material), digest) },
    fields: { ...task.fields, ...byKey(material.fields, shortened) },
    files: [...new Set([...task.files, ...material.files])],
    exchanges: [...task.exchanges, { question: shortened(material.question), advice }],
  };
}
