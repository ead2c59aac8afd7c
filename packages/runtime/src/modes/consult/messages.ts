// What to send to a task's advisor, and what to remember of it.
import {
  handover,
  type Moment,
  questionPrompt,
  remembered,
  type Section,
} from '@advisor-kit/core/consult';
import { digest } from '../../platform/store/files.js';
import type { Material } from './sections.js';
import type { Task } from './task.js';

const sectionsOf = ({ fields, attachments }: Material) => [...fields, ...attachments];
const isNew = (task: Task, { key, text }: Section) => task.seen[key] !== digest(text);

/** The advice already given, when the question brings nothing that the advisor has not seen. */
export const earlierAdvice = (task: Task, material: Material): string | undefined =>
  sectionsOf(material).some((section) => isNew(task, section))
    ? undefined
    : task.exchanges.at(-1)?.advice;

export function deltaPrompt(task: Task, moment: Moment, material: Material): string {
  const changed = (section: Section) => section.key === 'question' || isNew(task, section);
  return questionPrompt(moment, sectionsOf(material).filter(changed));
}

/** Everything, after a summary of the task so far if another advisor had it before. */
export function openingPrompt(task: Task, moment: Moment, material: Material): string {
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

export function withExchange(task: Task, material: Material, advice: string): Task {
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
