import { badInput, fenced, formatCount, keepEnds, oneLine } from '@advisor-kit/core';
import { consultRules } from '@advisor-kit/core/rules/consult';
import type { FieldName, Moment } from '@advisor-kit/core/schemas/consult';
import type { Settings } from '@advisor-kit/core/settings';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { redact } from '../system/redaction.js';
import type { Omission } from '../workspace/changed-files.js';
import { readAttachment } from '../workspace/files.js';
import { collectDiff, describeDiff } from '../workspace/show-change.js';
import type { ConsultTask } from './task.js';

/** One piece of a question: a field, a file or the diff. `key` names it across calls. */
export interface Section {
  key: string;
  text: string;
}

export interface Exchange {
  question: string;
  advice: string;
}

export function fieldSections(fields: Partial<Record<FieldName, string>>): Section[] {
  return consultRules.fields.flatMap(({ name, label }) => {
    const text = fields[name]?.trim();
    return text ? [{ key: name, text: `${label}: ${text}` }] : [];
  });
}

export const questionPrompt = (moment: Moment, sections: readonly Section[]): string =>
  [`Moment: ${moment}`, ...sections.map(({ text }) => text)].join('\n\n');

export const remembered = (text: string): string => keepEnds(text, consultRules.limits.remembered);

/** What a replacement advisor needs to know before the open question. */
export function handover(past: {
  fields: readonly string[];
  files: readonly string[];
  exchanges: readonly Exchange[];
}): string {
  return [
    'You take over this task from an advisor that is no longer available. The task so far:',
    ...past.fields,
    ...(past.files.length > 0 ? [remembered(`Files involved: ${past.files.join(', ')}`)] : []),
    ...past.exchanges.map(
      ({ question, advice }) => `Earlier question: ${question}\nAdvice given: ${advice}`,
    ),
    'The open question follows.',
  ].join('\n\n');
}

export interface Question extends Partial<Record<FieldName, string>> {
  question: string;
  files?: readonly string[];
  diff?: boolean;
}

/** A question with all its evidence read and redacted. */
export interface Material {
  question: string;
  fields: Section[];
  attachments: Section[];
  files: string[];
  omitted: Omission[];
}

function requireFit(sections: readonly Section[]): void {
  const length = sections.reduce((sum, { text }) => sum + text.length, 0);
  if (length <= consultRules.limits.prompt) return;
  throw badInput(
    'question_too_large',
    `The question and its files pass the limit of ${formatCount(consultRules.limits.prompt)} characters.`,
    'Attach fewer files: the advisor can read the others itself.',
  );
}

export async function gatherMaterial(
  kit: Kit,
  settings: Settings,
  asked: Question,
): Promise<Material> {
  const texts: Partial<Record<FieldName, string>> = {};
  for (const { name } of consultRules.fields) texts[name] = await redact(kit, asked[name] ?? '');
  const fields = fieldSections(texts);
  const attachments: Section[] = [];
  const files: string[] = [];
  const attach = (section: Section) => {
    attachments.push(section);
    requireFit([...fields, ...attachments]);
  };

  for (const given of asked.files ?? []) {
    const { path, text } = await readAttachment(kit, settings, given);
    if (files.includes(path)) continue;
    files.push(path);
    attach({ key: `file:${path}`, text: `File ${oneLine(path)}:\n${fenced(text)}` });
  }
  const diff = asked.diff ? await collectDiff(kit, settings) : undefined;
  if (diff) attach({ key: 'diff', text: describeDiff(diff) });
  if (diff?.paths.length === 0) {
    kit.warn('There are no uncommitted changes, so the diff is empty. It leaves out commits.');
  }
  const question = texts.question ?? '';
  return { question, fields, attachments, files, omitted: diff?.omitted ?? [] };
}

// What to send to a task's advisor, and what to remember of it.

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
  const summary = handover({
    fields: Object.entries(task.fields)
      .filter(([name]) => !material.fields.some(({ key }) => key === name))
      .map(([, text]) => text),
    files: task.files,
    exchanges: task.exchanges.map(({ question, advice }) => ({
      question,
      advice: remembered(advice),
    })),
  });
  return `${summary}\n\n${prompt}`;
}

export function withExchange(task: ConsultTask, material: Material, advice: string): ConsultTask {
  const byKey = (sections: Section[], value: (text: string) => string) =>
    Object.fromEntries(sections.map(({ key, text }) => [key, value(text)]));
  return {
    ...task,
    seen: { ...task.seen, ...byKey(sectionsOf(material), digest) },
    fields: { ...task.fields, ...byKey(material.fields, remembered) },
    files: [...new Set([...task.files, ...material.files])],
    exchanges: [...task.exchanges, { question: remembered(material.question), advice }],
  };
}
