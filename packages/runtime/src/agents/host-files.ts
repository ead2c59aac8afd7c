import type { ZodType } from 'zod';
import { readHostFile } from '../system/host-homes.js';

export { claudeHome, codexHome, readHostFile } from '../system/host-homes.js';

/** Another program's JSON, or undefined when it is not of this shape. */
export function parseAs<T>(schema: ZodType<T>, text: string | undefined): T | undefined {
  try {
    return schema.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}

export const readHostJson = async <T>(schema: ZodType<T>, path: string): Promise<T | undefined> =>
  parseAs(schema, await readHostFile(path).catch(() => undefined));
