import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { CatalogModel } from '@advisor-kit/core/models';
import * as z from 'zod';
import type { Kit } from '../../../platform/kit.js';
import { claudeHome, parseAs, readHostFile } from '../host-files.js';

const row = z.object({
  id: z.string(),
  section: z.string().catch('main'),
  disabled: z.unknown().optional(),
  hidden: z.unknown().optional(),
  thinking: z
    .object({ effort_options: z.array(z.object({ id: z.string() })) })
    .optional()
    .catch(undefined),
  runtime: z
    .object({ effort_levels: z.array(z.string()) })
    .optional()
    .catch(undefined),
});

const cacheFile = z.object({
  fetchedAt: z.coerce.date(),
  catalog: z.object({ config: z.object({ models: z.array(row) }) }),
});

const shownSections = ['main', 'overflow'];

export async function listModels(kit: Kit): Promise<CatalogModel[] | undefined> {
  const folder = join(claudeHome(kit.env), 'cache', 'model-catalog');
  const names = (await readdir(folder)).filter((name) => name.endsWith('-cc.json'));
  const texts = await Promise.all(
    names.map((name) => readHostFile(join(folder, name)).catch(() => undefined)),
  );
  const [newest] = texts
    .flatMap((text) => parseAs(cacheFile, text) ?? [])
    .sort((a, b) => b.fetchedAt.getTime() - a.fetchedAt.getTime());
  const rows = newest?.catalog.config.models.filter(({ disabled, hidden }) => !disabled && !hidden);
  return shownSections
    .flatMap((shown) => rows?.filter(({ section }) => section === shown) ?? [])
    .map(({ id, thinking, runtime }) => ({
      model: id,
      efforts: runtime?.effort_levels ?? thinking?.effort_options.map((option) => option.id),
    }));
}
