import * as z from 'zod';

const count = z.int().positive();
const counts = <const Key extends string>(...keys: [Key, ...Key[]]) =>
  z.record(z.enum(keys), count);
const actions = <const Key extends string>(...keys: [Key, ...Key[]]) =>
  z.record(z.enum(keys), z.strictObject({ needs: z.array(z.string()), when: z.string() }));

export const rulesSchema = z.strictObject({
  brief: z.string(),
  actions: actions(
    'hold',
    'answer',
    'doubt',
    'suggestion',
    'trigger',
    'tasks',
    'probe',
    'nothing_left',
  ),
  listActions: actions('finished', 'park'),
  holdQuestion: z.string(),
  taskFile: z.strictObject({
    doneSection: z.string(),
    noteSection: z.string(),
    doneTitle: z.string(),
    taskHeading: z.string(),
    stepsSection: z.string(),
    ownNumber: z.string(),
    detailCaption: z.string(),
    skippedSection: z.string(),
    droppedTitle: z.string(),
    datedTitle: z.string(),
    needs: z.string(),
    blocks: z.string(),
  }),
  listBrief: z.string(),
  format: z.string(),
  listFormat: z.string(),
  probe: z.string(),
  label: z.string(),
  userLabel: z.string(),
  say: z.record(z.enum(['carryOn', 'notApproved', 'parked', 'oneTask', 'checkFailed']), z.string()),
  stopAfter: count,
  stallTurns: count,
  repeatLimit: count,
  maxTurns: count,
  maxHours: count,
  timeoutSeconds: count,
  maxToolCalls: count,
  checks: counts('timeoutSeconds', 'retries'),
  notifySeconds: count,
  passingFailures: z.array(z.string()),
  retryMinutes: z.array(count),
  resetMarginSeconds: count,
  endedDays: counts('listed', 'kept'),
  window: counts(
    'prompt',
    'reply',
    'toolCalls',
    'toolText',
    'decisions',
    'decisionText',
    'openTasks',
    'finishedTasks',
  ),
  limits: counts(
    'goal',
    'constraint',
    'constraints',
    'text',
    'reason',
    'verdict',
    'answer',
    'command',
    'commands',
    'checkOutput',
    'taskFileBytes',
    'tasks',
    'taskText',
    'rememberedTurns',
    'rememberedToolCalls',
    'rememberedDecisions',
  ),
  tests: z.record(z.enum(['files', 'declared', 'skipped']), z.string()),
});

export type LeadRules = z.infer<typeof rulesSchema>;
export type Action = keyof LeadRules['actions'] | keyof LeadRules['listActions'];
