import * as z from 'zod';

const code = z.enum([
  'not_installed',
  'sandboxed',
  'incompatible',
  'bad_settings',
  'auth',
  'usage_limit',
  'rate_limited',
  'overloaded',
  'unreachable',
  'dropped',
  'timeout',
  'tool_limit',
  'session_lost',
  'rejected',
  'bad_reply',
  'empty_reply',
  'cut_reply',
  'cut_prompt',
  'crashed',
  'cancelled',
]);

const count = z.int().positive();
const optionalPart = z.enum([
  'schema',
  'tools',
  'stream_options',
  'stream',
  'max_tokens',
  'max_completion_tokens',
]);

export const rulesSchema = z.strictObject({
  signs: z.array(
    z.strictObject({
      code,
      pattern: z.string(),
      remedy: z.string().optional(),
      modelOnly: z.literal(true).optional(),
    }),
  ),
  shortWaitSeconds: count,
  optionalParts: z.record(optionalPart, z.string()),
  refusalDays: count,
  recurring: z.strictObject({
    times: count,
    exceptModes: z.array(z.string()),
    restMinutes: z.strictObject({ first: count, longest: count }),
    codes: z.array(z.string()),
  }),
  failures: z.record(
    code,
    z.strictObject({
      message: z.string(),
      remedy: z.string(),
      apiMessage: z.string().optional(),
      apiRemedy: z.string().optional(),
      unbilled: z.boolean().optional(),
    }),
  ),
  sandbox: z.strictObject({ variables: z.array(z.string()), explains: z.array(code) }),
  detailCharacters: z.int().positive(),
});

export type FailureRules = z.infer<typeof rulesSchema>;
export type FailureCode = z.infer<typeof code>;
export type OptionalPart = z.infer<typeof optionalPart>;
