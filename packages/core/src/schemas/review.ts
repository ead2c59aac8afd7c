import * as z from 'zod';

const count = z.int().positive();
const words = z.array(z.string().regex(/^[a-z_]+$/));
const pattern = z.string().refine((source) => Boolean(new RegExp(source, 'iu')));
const severity = z.enum(['blocker', 'concern', 'nit']);

export const rulesSchema = z.strictObject({
  severities: z.array(
    z.strictObject({ name: severity, about: z.string(), held: z.boolean(), words, aliases: words }),
  ),
  timeoutSeconds: count,
  maxToolCalls: count,
  defaultEffort: z.string(),
  furtherRounds: count,
  starts: count,
  offVariable: z.string(),
  offCommand: z.string(),
  guidanceFile: z.string(),
  idleReplyLength: count,
  editingTools: words,
  brief: z.string(),
  replyFormat: z.string(),
  headings: z.record(z.enum(['held', 'secondLook', 'closed', 'advice']), z.string()),
  onRequest: z.strictObject({
    contextLines: count,
    partSize: count,
    defaultBranches: z.array(z.string()),
    limits: z.record(z.enum(['parts', 'commits', 'intent']), count),
    openings: z.record(
      z.enum(['uncommitted', 'staged', 'committed', 'patch', 'intent', 'part']),
      z.string(),
    ),
  }),
  beforeFinish: z.string(),
  testNote: z.string(),
  limits: z.strictObject({
    transcriptBytes: count,
    guidanceLength: count,
    turn: z.record(z.enum(['message', 'toolInput', 'toolResult', 'tools', 'toolCalls']), count),
    reply: count,
    noteText: count,
    quote: count,
    excerpt: count,
    message: count,
    notesPerReview: count,
    heldPerReview: count,
    closedPerReview: count,
    keptNotes: count,
    notices: count,
    keptDays: count,
  }),
  reading: z.strictObject({
    listKeys: words,
    textKeys: words,
    severityKeys: words,
    thinkingTags: words,
    allClearLength: count,
    allClear: z.array(pattern),
    exceptions: z.array(pattern),
    remainder: pattern,
    approval: z.array(pattern),
    negation: pattern,
    setback: pattern,
    couldNotRead: z.array(pattern),
    emptyNote: pattern,
    bareNote: pattern,
    withdrawn: pattern,
    signOff: pattern,
    filler: pattern,
  }),
});

export type ReviewRules = z.infer<typeof rulesSchema>;
export type Severity = z.infer<typeof severity>;
