// All that the hook entry loads. Each import here is paid for at every tool call and turn end.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** The fields that most events carry. A host's JSON is checked no further than being an object. */
export interface HookPayload {
  session_id?: string;
  cwd?: string;
  transcript_path?: string | null;
  hook_event_name?: string;
  [field: string]: unknown;
}

export type HookCondition =
  /** The marker is set for this payload field's value or, without `for`, for anything. */
  | { marker: string; for?: string }
  /** The store holds a document of this family. */
  | { stored: string }
  /** The payload's field, such as `tool_input.agent_type`, is one of these. */
  | { field: string; oneOf: readonly string[] }
  /** The payload's prompt matches this regular expression. */
  | { prompt: string }
  | { always: true };

/** By hook id. The launcher passes it to the entry as an argument. */
export type ConditionTable = Record<
  string,
  { gates: readonly HookCondition[]; failClosed?: boolean }
>;

/** Finds a field condition in a payload that cannot be parsed. Written for both RegExp and `grep -E`. */
export const rawPattern = ({ field, oneOf }: { field: string; oneOf: readonly string[] }): string =>
  `"${field}": ?"(${oneOf.join('|')})"`;

export const markerFolder = (home: string, marker: string): string => join(home, 'markers', marker);

/** Hashed by hand, as loading `node:crypto` would cost more than the rest of an idle hook. */
export function markerPath(home: string, marker: string, key: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < key.length; i++) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193);
  const name = `${key.slice(-64).replace(/[^\w-]/g, '_')}.${(hash >>> 0).toString(16)}`;
  return join(markerFolder(home, marker), name);
}

const fieldOf = (payload: HookPayload, field: string): unknown =>
  field.split('.').reduce<unknown>((value, key) => (value as HookPayload | null)?.[key], payload);

const hasFiles = (folder: string) => existsSync(folder) && readdirSync(folder).length > 0;

export function isOpen(condition: HookCondition, payload: HookPayload, home: string): boolean {
  if ('always' in condition) return true;
  if ('field' in condition)
    return condition.oneOf.includes(fieldOf(payload, condition.field) as string);
  if ('prompt' in condition) return new RegExp(condition.prompt).test(String(payload.prompt));
  if ('stored' in condition) return hasFiles(join(home, 'state', condition.stored));
  if (condition.for === undefined) return hasFiles(markerFolder(home, condition.marker));
  const key = fieldOf(payload, condition.for);
  return typeof key === 'string' && existsSync(markerPath(home, condition.marker, key));
}
