import * as z from 'zod';

const count = z.int().positive();

export const rulesSchema = z.strictObject({
  pollMilliseconds: count,
  settlingPollMilliseconds: count,
  resubscribeSeconds: count,
  settleMilliseconds: count,
  suggestionMilliseconds: count,
  silenceSeconds: count,
  resends: count,
  resumingWork: z.string(),
  resumingWorkMinutes: count,
  continuesItself: z.string(),
  continuesItselfSeconds: count,
  undatedResetHours: count,
  greeting: z.string(),
  scrolled: z.string(),
  recentTranscripts: count,
  patienceSeconds: z.record(
    z.enum(['dialog', 'blocked', 'gone', 'unrecognised', 'scrolled', 'draft', 'status']),
    count,
  ),
  refusals: count,
  refusalPauseSeconds: count,
  marks: z.strictObject({ lastSeconds: count, renewSeconds: count }),
  startSeconds: count,
});

export type SupervisorRules = z.infer<typeof rulesSchema>;
