import { badInput, fenced, formatCount, oneLine } from '@advisor-kit/core';
import {
  consultRules,
  type FieldName,
  fieldSections,
  type Section,
} from '@advisor-kit/core/consult';
import type { Omission } from '@advisor-kit/core/evidence';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../../platform/kit.js';
import { redact } from '../../platform/redaction/index.js';
import { collectDiff, describeDiff } from '../../workspace/diff.js';
import { readAttachment } from '../../workspace/files.js';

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
