import * as z from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

const isSchema = (value: unknown): value is Schema => typeof value === 'object' && value !== null;

function orNull(schema: Schema): Schema {
  const choices = schema.anyOf ?? [schema];
  if (choices.some(({ type }) => [type].flat().includes('null'))) return schema;
  return { anyOf: [...choices, { type: 'null' }] };
}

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
export const portableSchema = (schema: z.ZodType): Schema =>
  portable(z.toJSONSchema(schema, { io: 'input' }));
