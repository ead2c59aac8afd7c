import * as z from 'zod';

const count = z.int().positive();
const words = z.array(z.string());
const byVendor = <T extends z.ZodType>(each: T) => z.strictObject({ claude: each, codex: each });
const kind = z.strictObject({ use: z.string(), needsReport: z.boolean() });

export const rulesSchema = z.strictObject({
  minimumVersion: z.string().regex(/^\d+\.\d+\.\d+$/),
  requestSeconds: count,
  deepReadSeconds: count,
  missingGraceSeconds: count,
  lookRows: count,
  deepReadRows: count,
  maxScreenBytes: count,
  endedSupervisor: z.strictObject({ lastWords: z.string(), promptRows: count }),
  delivery: z.strictObject({
    maxCharacters: count,
    waitSeconds: count,
    maxWaitSeconds: count,
    waitPollMilliseconds: count,
    proofPollMilliseconds: count,
    stallSeconds: count,
    extraEnters: count,
    silenceSeconds: count,
    frozenMinutes: count,
    unconfirmedMinutes: count,
    commandCharacters: z.string(),
    commandPrefix: z.string(),
  }),
  peer: z.strictObject({
    kinds: z.strictObject({ task: kind, report: kind, question: kind, correction: kind }),
    maxTaskCharacters: count,
    returnPath: z.string(),
    messagesPerHour: count,
    openRequests: z.strictObject({ days: count, kept: count, characters: count }),
    maxReportSeconds: count,
    remembered: z.strictObject({ messages: count, characters: count }),
  }),
  pair: z.strictObject({
    suffix: z.string(),
    maxBaseCharacters: count,
    shellSeconds: count,
    startSeconds: count,
    answerSeconds: count,
    maxAnswerSeconds: count,
    maxQuestionCharacters: count,
    settleMilliseconds: count,
    inline: byVendor(z.strictObject({ args: words, env: z.record(z.string(), z.string()) })),
    unsafeArguments: byVendor(words),
    caveats: words,
    brief: z.string(),
  }),
});

export type HerdrRules = z.infer<typeof rulesSchema>;
