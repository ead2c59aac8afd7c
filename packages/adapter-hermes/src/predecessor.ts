// Reads what hermes-advisor-plugin left in a profile. Its files are read once and never changed.
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf, oneLine } from '@advisor-kit/core';
import { identifier } from '@advisor-kit/core/setting-kinds';
import type { Kit } from '@advisor-kit/runtime';
import { readUserFile, unlessMissing } from '@advisor-kit/runtime/system/files';
import { redact } from '@advisor-kit/runtime/system/redaction';
import * as z from 'zod';

/** That plugin's id in Hermes's config. */
export const predecessorId = 'advisor';

const settingsFiles = ['advisor/state.json', 'plugins/advisor/state.json'];
const maxFileBytes = 5_000_000;
const maxFiles = 10_000;

const name = identifier.schema.catch('');
const heldNote = z.object({
  note: z.string().catch(''),
  severity: z.enum(['concern', 'blocker']).catch('concern'),
});
const stateFile = z.object({
  enabled: z.boolean().catch(true),
  model: name,
  provider: name,
  held_notes: z.array(heldNote.catch({ note: '', severity: 'concern' })).catch([]),
});

/** `owner` is the digest of a session id, or empty for a note that named no conversation. */
export const inheritedNote = z.object({
  owner: z.string(),
  severity: heldNote.shape.severity,
  text: z.string(),
});

async function read(kit: Kit, path: string) {
  try {
    const text = await readUserFile(path, maxFileBytes);
    return text === undefined ? undefined : stateFile.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? 'it is no JSON object' : messageOf(error);
    kit.warn(`${path} was not imported: ${oneLine(cause, 200)}`);
    return undefined;
  }
}

/** Undefined when there is nothing to import. */
export async function readPredecessor(kit: Kit, home: string) {
  const notes: z.infer<typeof inheritedNote>[] = [];
  async function keep(owner: string, state?: z.infer<typeof stateFile>) {
    for (const { note, severity } of state?.held_notes ?? []) {
      // Its parser left the marks of a bold tag in front of the text.
      const text = note.replace(/^\*{4}\s*/, '').trim();
      if (text) notes.push({ owner, severity, text: await redact(kit, text) });
    }
  }

  let settings: z.infer<typeof stateFile> | undefined;
  for (const file of settingsFiles) settings ??= await read(kit, join(home, file));
  await keep('', settings);

  // The id inside a file may have been overwritten, so its name says whose it is.
  const folder = join(home, 'advisor/sessions');
  const files = ((await unlessMissing(readdir(folder))) ?? []).filter((it) => it.endsWith('.json'));
  if (files.length > maxFiles) kit.warn(`Only ${maxFiles} files of ${folder} are imported.`);
  for (const file of files.slice(0, maxFiles)) {
    await keep(basename(file, '.json'), await read(kit, join(folder, file)));
  }
  if (!settings && notes.length === 0) return undefined;
  const { enabled = true, model = '', provider = '' } = settings ?? {};
  return { enabled, model, provider, inherited: notes };
}
