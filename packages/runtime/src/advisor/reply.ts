// The one reader of an advisor's replies, and the schema that it is sent.
import { oneLine, plainText } from '@advisor-kit/core/text';
import * as z from 'zod';
import type { Kit } from '../system/kit.js';
import { redact } from '../system/redaction.js';

type Schema = z.core.JSONSchema.JSONSchema;

const isSchema = (value: unknown): value is Schema => typeof value === 'object' && value !== null;

const choicesOf = (schema: Schema): Schema[] =>
  (schema.anyOf ?? schema.oneOf)?.flatMap(choicesOf) ?? [schema];

const isNullable = (schema: Schema) =>
  choicesOf(schema).some(({ type }) => [type].flat().includes('null'));

const orNull = (schema: Schema): Schema =>
  isNullable(schema) ? schema : { anyOf: [...choicesOf(schema), { type: 'null' }] };

const jsonSchemaOf = (schema: z.ZodType) => z.toJSONSchema(schema, { io: 'input' });

function portable(schema: Schema): Schema {
  const { type, description, properties, required = [], items } = schema;
  const values = 'const' in schema ? [schema.const ?? null] : schema.enum;
  const choices = schema.anyOf ?? schema.oneOf;
  const fields = Object.entries(properties ?? {}).map(([name, field]) => {
    const plain = portable(isSchema(field) ? field : {});
    return [name, required.includes(name) ? plain : orNull(plain)] as const;
  });
  return {
    ...(type && { type }),
    ...(description && { description }),
    ...(values && { enum: values }),
    ...(choices && { anyOf: choices.map(portable) }),
    ...(isSchema(items) && { items: portable(items) }),
    ...(properties && {
      properties: Object.fromEntries(fields),
      required: fields.map(([name]) => name),
      additionalProperties: false,
    }),
  };
}

/**
 * The JSON Schema that every provider takes: each field required, an optional one nullable
 * instead, no other fields, and no `$schema`, defaults or limits.
 */
export const portableSchema = (schema: z.ZodType): Schema => portable(jsonSchemaOf(schema));

/** Models leave out what is null and send null for what is optional, so each stands for the other. */
function withNullsAsIn(schema: Schema, value: unknown): unknown {
  const choices = choicesOf(schema);
  if (Array.isArray(value)) {
    const items = choices.map((choice) => choice.items).find(isSchema);
    return items ? value.map((item) => withNullsAsIn(items, item)) : value;
  }
  const fields = choices.flatMap(({ properties = {} }) => Object.entries(properties));
  if (typeof value !== 'object' || value === null || fields.length === 0) return value;
  const result = new Map(Object.entries(value));
  for (const [name, field] of fields) {
    if (!isSchema(field)) continue;
    const item = withNullsAsIn(field, result.get(name) ?? null);
    if (item === null && !isNullable(field)) result.delete(name);
    else result.set(name, item);
  }
  return Object.fromEntries(result);
}

/**
 * The JSON value that makes up the whole text, bare or in one fence. Words beside the value may
 * contradict it, and only a model could tell, so such a text holds none.
 */
function jsonIn(text: string, onString?: (text: string) => void): unknown {
  const source = /^(`{3,})(?:json)?(?!`)(.*)\1$/is.exec(text)?.[2] ?? text;
  try {
    return JSON.parse(source, (_, value) => {
      if (typeof value === 'string') onString?.(value);
      return value;
    });
  } catch {
    return undefined;
  }
}

const tag = '(?:think|thinking|thought|reasoning|analysis|scratchpad)>';
const thinkingStart = new RegExp(`^<${tag}`, 'i');
const thinkingEnd = new RegExp(`(?<!\`)</${tag}(?!\`(?!\`\`))`, 'i');
// Some servers drop the opening tag. In quotes or between words, a closing one is only spoken of.
const loneEnd = new RegExp(
  `^</${tag}|</${tag}(?=\\s{0,9}(?:$|[{[]|\`\`\`))|(?<![\`'"( ])</think>(?!['"\`)])`,
  'im',
);

/** The reply without the thinking that some models print first. Undefined if it ends in thought. */
export function withoutThinking(reply: string): string | undefined {
  let text = reply.trim();
  const after = (end: RegExpExecArray) => text.slice(end.index + end[0].length).trim();
  const lone = !thinkingStart.test(text) && jsonIn(text) === undefined && loneEnd.exec(text);
  if (lone) text = after(lone);
  while (thinkingStart.test(text)) {
    const end = thinkingEnd.exec(text);
    if (!end) return undefined;
    text = after(end);
  }
  return text;
}

/** JSON is redacted string by string: its escapes would hide a secret, and a cut could break it. */
export async function redactReply(kit: Kit, text: string): Promise<string> {
  const strings = new Set<string>();
  const json = jsonIn(text, (string) => strings.add(string));
  if (json === undefined) return redact(kit, plainText(text));
  const redacted = new Map<unknown, string>();
  for (const string of strings) redacted.set(string, await redact(kit, plainText(string)));
  return JSON.stringify(json, (_, value) => redacted.get(value) ?? value);
}

export interface ReplyFormat<T> {
  /** An object with at least one required key, so that a stray object cannot pass for an answer. */
  schema: z.ZodType<T>;
  /** A second reader, for a reply that is not JSON. Undefined when the text is not in its format. */
  readText?(text: string): T | undefined;
  /** Finds a fault that the schema cannot state, in words for the model. */
  check?(value: T): string | undefined;
}

type Reading<T> = { value: T } | { fault: string };

function readOtherFormat<T>({ readText }: ReplyFormat<T>, text: string, sent: string): Reading<T> {
  const value = readText?.(text);
  if (value === undefined) return { fault: 'It is not one JSON object with nothing around it.' };
  // A brief shows the format by example, so an echo of it would read as an answer.
  const question = oneLine(sent);
  const isCopied = (line: string) =>
    readText?.(line) !== undefined && question.includes(oneLine(line));
  const isEcho = text.split('\n').some((line) => line.trim() && isCopied(line));
  return isEcho ? { fault: 'It repeats the question instead of answering it.' } : { value };
}

function readJson<T>({ schema }: ReplyFormat<T>, json: unknown): Reading<T> {
  const parsed = schema.safeParse(withNullsAsIn(jsonSchemaOf(schema), json));
  if (parsed.success) return { value: parsed.data };
  return { fault: `It does not fit the schema: ${oneLine(z.prettifyError(parsed.error), 400)}.` };
}

/** Reads the answer to the question `sent`, or says what is wrong with it. */
export function readReply<T>(format: ReplyFormat<T>, text: string, sent: string): Reading<T> {
  const json = jsonIn(text);
  const reading = json === undefined ? readOtherFormat(format, text, sent) : readJson(format, json);
  const fault = 'value' in reading && format.check?.(reading.value);
  return fault ? { fault } : reading;
}
