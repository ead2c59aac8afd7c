// A receipt records what an install changed, and all that it takes to undo it.
import * as z from 'zod';
import { defineDocuments } from '../system/documents.js';

const entry = z.object({
  at: z.array(z.string()),
  action: z.enum(['set', 'add']),
  value: z.json(),
  undo: z.object({
    /** The edit put the text `added` at `offset`, where the text `replaced` stood. */
    offset: z.number(),
    added: z.string(),
    replaced: z.string(),
    /** How many keys of `at` led to a value before the edit. */
    existed: z.number(),
    /** The value that a `set` replaced. */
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

export type EntryRecord = z.infer<typeof entry>;
export type WholeRecord = z.infer<typeof wholeFile>;
export type SharedRecord = z.infer<typeof sharedFile>;
export type FileRecord = WholeRecord | SharedRecord;

export const receipts = defineDocuments({ name: 'installs', version: 1, schema });
