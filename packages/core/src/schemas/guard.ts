import * as z from 'zod';

const count = z.int().positive();
const text = z.string().min(1);
const marks = z.array(z.enum(['live', 'test', 'local', 'server'])).optional();
const textsFor = <const Key extends string>(...keys: [Key, ...Key[]]) =>
  z.record(z.enum(keys), text);

export const rulesSchema = z.strictObject({
  limits: z.strictObject({
    commandLength: count,
    fileBytes: count,
    steps: count,
    depth: count,
    paths: count,
    deadlineSeconds: count,
    hookSeconds: count,
    holdsInARow: count,
  }),
  looksRisky: text,
  marks: textsFor('dryRun', 'live', 'test', 'local'),
  files: textsFor(
    'temporary',
    'caches',
    'disposable',
    'disposableIfIgnored',
    'precious',
    'secret',
    'backup',
  ),
  aliases: z.record(text, text),
  lists: z.record(text, text),
  wrappers: z.array(
    z.strictObject({
      after: text,
      valued: text.optional(),
      operands: count.optional(),
      line: text.optional(),
      dashes: z.boolean().optional(),
      place: z.enum(['server', 'container', 'throwaway']).optional(),
      live: z.boolean().optional(),
    }),
  ),
  commands: z.array(
    z.strictObject({
      kind: text,
      does: text,
      instead: text,
      only: marks,
      except: marks,
      match: z.array(text),
    }),
  ),
  names: z.strictObject({ harmless: text, kinds: z.record(text, text) }),
  sql: textsFor('destroys', 'changes', 'generates', 'fileName'),
  code: textsFor('deletes', 'walks', 'writes', 'runs', 'queries', 'destroys'),
});

export type GuardRules = z.infer<typeof rulesSchema>;
