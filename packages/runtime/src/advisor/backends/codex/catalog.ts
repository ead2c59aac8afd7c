import { statSync } from 'node:fs';
import { join } from 'node:path';
import { launchRules, withoutAgentMarks } from '@advisor-kit/core/launch';
import type { CatalogModel } from '@advisor-kit/core/models';
import * as z from 'zod';
import { type Kit, userHome } from '../../../platform/kit.js';
import { findProgram, runProcess } from '../../../platform/process/index.js';
import { defineDocuments } from '../../../platform/store/index.js';
import { codexHome, parseAs, readHostFile } from '../host-files.js';

const catalog = z.object({
  models: z.array(
    z.object({
      slug: z.string(),
      priority: z.number().catch(Number.MAX_SAFE_INTEGER),
      visibility: z.string().catch('list'),
      supported_reasoning_levels: z.array(z.object({ effort: z.string() })).optional(),
    }),
  ),
});

const listings = defineDocuments({
  name: 'catalogs',
  version: 1,
  schema: z.object({
    /** Changes when Codex is reinstalled or uses another home. */
    source: z.string(),
    listedAt: z.number(),
    models: z.array(z.object({ model: z.string(), efforts: z.array(z.string()).optional() })),
  }),
});

const ranked = (text: string | undefined): CatalogModel[] =>
  (parseAs(catalog, text)?.models ?? [])
    .filter(({ visibility }) => visibility === 'list')
    .sort((a, b) => a.priority - b.priority)
    .map(({ slug, supported_reasoning_levels: levels }) => ({
      model: slug,
      efforts: levels?.map(({ effort }) => effort),
    }));

async function askProgram(kit: Kit, program: string): Promise<CatalogModel[]> {
  const { catalogHours, catalogSeconds, hostFileBytes } = launchRules.limits;
  const source = `${program} ${statSync(program).ctimeMs} ${codexHome(kit.env)}`;
  const listedAt = kit.now().getTime();
  // Under the lock, so that many callers at once start Codex once.
  const listing = await listings.update(kit, 'codex', async (known) => {
    const fresh = known && Math.abs(listedAt - known.listedAt) < catalogHours * 3_600_000;
    if (fresh && known.source === source) return known;
    // Away from the project, whose config could name a catalog of its own.
    const outside = { ...kit, cwd: userHome(kit.env), env: withoutAgentMarks(kit.env) };
    const { stdout, ending } = await runProcess(outside, program, ['debug', 'models'], {
      timeoutMs: catalogSeconds * 1000,
      maxOutput: hostFileBytes,
    });
    return ending === 'cancelled' ? known : { source, listedAt, models: ranked(stdout) };
  });
  return listing?.models ?? [];
}

export async function listModels(kit: Kit): Promise<CatalogModel[] | undefined> {
  const path = join(codexHome(kit.env), 'models_cache.json');
  const cached = ranked(await readHostFile(path).catch(() => undefined));
  if (cached.length > 0) return cached;
  const program = findProgram(kit, 'codex');
  return program ? askProgram(kit, program) : undefined;
}
