// Loads a YAML parser, so import it only where a plan is read.
import { badInput, messageOf, oneLine } from '@advisor-kit/core';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import * as z from 'zod';
import { parseAsText } from '../system/yaml.js';
import type { PlannedTask } from './ledger.js';

const { limits } = hierarchyRules;

const line = (max: number) =>
  z
    .string()
    .max(max)
    .overwrite((text) => oneLine(text))
    .min(1);
const list = (length: number, count: number) =>
  z
    .array(line(length))
    .max(count)
    .overwrite((items) => [...new Set(items)])
    .default([]);

const planSchema = z.strictObject({
  tasks: z
    .array(
      z.strictObject({
        id: line(limits.id),
        title: line(limits.title),
        needs: list(limits.id, limits.tasks),
        files: list(limits.title, limits.files),
        mechanical: z.stringbool().default(false),
        details: z.string().trim().default(''),
      }),
    )
    .min(1),
});

/** Reads JSON or YAML. `source` names it in an error. */
export function readPlan(text: string, source: string): PlannedTask[] {
  const refuse = (fault: string) =>
    badInput(
      'bad_plan',
      `${source}, ${oneLine(fault, 300)}.`,
      'Write {tasks: [{id, title, needs?: [ID], files?: [PATH], mechanical?, details?}]} as JSON or YAML, and quote any value that holds ": " or starts with a symbol.',
    );
  let data: unknown;
  try {
    data = parseAsText(text);
  } catch (error) {
    throw refuse(messageOf(error));
  }
  const plan = planSchema.safeParse(Array.isArray(data) ? { tasks: data } : data);
  if (plan.success) return plan.data.tasks;
  const faults = plan.error.issues.map(
    ({ path, message }) => `${z.core.toDotPath(path) || 'at its top'}: ${message}`,
  );
  throw refuse(faults.slice(0, 3).join('; '));
}
