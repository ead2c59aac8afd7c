// Apart from task.ts, because a dry run does without zod.
import * as z from 'zod';

export const tasksFlag = z
  .array(z.string().trim().min(1).max(4096))
  .max(50)
  .optional()
  .describe('a task list: a Markdown, JSON or YAML file, a folder, gh:QUERY, or - for a pipe');

export const listedTask = z.object({
  /** Its place among the tasks of all sources, from 1. */
  id: z.number(),
  /** Its source's own id for it, such as `T001`, `2.1` or `#12`. */
  label: z.string().optional(),
  /** One word that names the same task on every night. */
  key: z.string(),
  title: z.string(),
  details: z.string(),
  /** The headings and groups above it. */
  under: z.array(z.string()),
  criteria: z.array(z.string()),
  /** Indexes into the list's `context`. */
  context: z.array(z.number()),
  needs: z.array(z.number()),
  /** See `TaskNode`. */
  stage: z.number().optional(),
  files: z.array(z.string()),
  /** A file or a model supplied it, so it may run only in the sandbox. */
  check: z.string().optional(),
  tier: z.enum(['fast', 'capable']).optional(),
  done: z.boolean(),
  /** A real path, `-` or `gh:QUERY`. */
  source: z.string(),
  line: z.number().optional(),
  /** Set where the text is a stranger's. */
  author: z.string().optional(),
  /** The page of a GitHub issue. */
  url: z.string().optional(),
});
