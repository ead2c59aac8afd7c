// Whether an install asked for review. The next event of the profile acts on it, once.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '@advisor-kit/runtime/store';
import * as z from 'zod';
import { pluginFolder } from './places.js';

export const startFile = 'start.json';

const schema = z.object({ version: z.literal(1), review: z.boolean(), at: z.string() });

export type Start = z.infer<typeof schema>;

/** Undefined after Hermes's own installer. A damaged file asks for nothing that spends. */
export async function readStart(home: string): Promise<Start | undefined> {
  const text = await unlessMissing(readFile(join(pluginFolder(home), startFile), 'utf8'));
  if (text === undefined) return undefined;
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return { version: 1, review: false, at: 'unknown' };
  }
}
