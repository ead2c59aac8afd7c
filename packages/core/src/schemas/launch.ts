import * as z from 'zod';

const words = z.array(z.string());
const variables = z.record(z.string(), z.string());
const count = z.int().positive();

const grant = z
  .strictObject({
    args: words,
    headless: words,
    interactive: words,
    env: variables,
    tools: words,
    settings: z
      .strictObject({
        env: variables,
        permissions: z.record(z.string(), z.union([z.boolean(), words])),
      })
      .partial(),
  })
  .partial();

const capability = z.enum([
  'start',
  'neverAsk',
  'neverWrite',
  'ownSettingsOnly',
  'noHooks',
  'noMcp',
  'noNamedServers',
  'noSubagents',
  'noExtras',
  'promptIsText',
  'readFiles',
  'noTools',
  'web',
  'noWeb',
  'model',
  'effort',
  'brief',
  'briefFile',
  'events',
  'schema',
  'schemaFile',
  'keepNothing',
  'resume',
  'promptOnStdin',
]);

export const rulesSchema = z.strictObject({
  capabilities: z.record(capability, z.strictObject({ claude: grant, codex: grant }).partial()),
  codexDenied: z.strictObject({ scanDepth: count, home: words.nonempty() }),
  codexBriefNote: z.string(),
  codexCarried: z.strictObject({ keys: words, providerDefaults: z.record(z.string(), z.int()) }),
  environment: z.strictObject({ set: variables, removed: words }),
  limits: z.strictObject({
    replyBytes: count,
    hostFileBytes: count,
    historyCharacters: count,
    toolCharacters: count,
    searchedFiles: count,
    exitSeconds: count,
    catalogHours: count,
    catalogSeconds: count,
  }),
});

export type LaunchRules = z.infer<typeof rulesSchema>;
export type Capability = z.infer<typeof capability>;
export type Grant = z.infer<typeof grant>;
