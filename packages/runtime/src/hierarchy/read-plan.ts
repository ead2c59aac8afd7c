// Loads a YAML parser, so import it only where a plan is read.
import { badInput, messageOf, oneLine } from '@advisor-kit/core';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import { LineCounter, parseDocument } from 'yaml';
import * as z from 'zod';
import { droppedTag, repeatedKey } from '../system/yaml.js';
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

/** Every scalar is left as text, because task 1.10 is not task 1.1. An empty one is left out. */
function parse(text: string): unknown {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    schema: 'failsafe',
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  });
  const error = document.errors[0] ?? repeatedKey(document) ?? droppedTag(document);
  if (error) throw new Error(`line ${lineCounter.linePos(error.pos[0]).line}: ${error.message}`);
  return document.toJS({
    reviver: (key, value) => (key && (value === '' || value === 'null') ? undefined : value),
  });
}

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
    data = parse(text);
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
