import * as z from 'zod';
import { defineDocuments } from '../system/documents.js';

const entry = z.object({
  at: z.array(z.string()),
  action: z.enum(['set', 'add']),
  value: z.json(),
  undo: z.object({
    offset: z.number(),
    added: z.string(),
    replaced: z.string(),
    existed: z.number(),
    previous: z.unknown().optional(),
  }),
});

const wholeFile = z.object({
  kind: z.literal('file'),
  path: z.string(),
  /** Digests of what we wrote. There are two while an upgrade is under way. */
  written: z.array(z.string()),
  /** The file that ours replaced. */
  previous: z.string().optional(),
});

const sharedFile = z.object({
  kind: z.enum(['json', 'toml', 'yaml']),
  path: z.string(),
  created: z.boolean(),
  /** In the order that they were made. */
  entries: z.array(entry),
});

const schema = z.object({
  /** A host, or `HOST/PART` for something that leaves together with the host. */
  owner: z.string(),
  files: z.array(z.union([wholeFile, sharedFile])),
  /** Made for those files, and removed once they are empty. */
  folders: z.array(z.string()),
});

export type WholeFileRecord = z.infer<typeof wholeFile>;
export type SharedFileRecord = z.infer<typeof sharedFile>;
export type FileRecord = WholeFileRecord | SharedFileRecord;

/** What an install changed, and all that it takes to undo it. */
export type Receipt = z.infer<typeof schema>;

export const receipts = defineDocuments({ name: 'installs', version: 1, schema });

/** What one file should become. */
export interface Outcome {
  /** Undefined when it should not exist. */
  after: string | undefined;
  /** Undefined when nothing of ours stays in it. */
  record?: FileRecord;
  /** The user has edited our file, so it stays as it is. */
  kept?: boolean;
  details: string[];
}
