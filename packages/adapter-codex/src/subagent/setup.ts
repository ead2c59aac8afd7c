import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { badInput, failed } from '@advisor-kit/core';
import { modelRules } from '@advisor-kit/core/models';
import type { Settings } from '@advisor-kit/core/settings';
import { subagentRules } from '@advisor-kit/core/subagent';
import type { Kit } from '@advisor-kit/runtime';
import { readCatalog } from '@advisor-kit/runtime/backends';
import { apply } from '@advisor-kit/runtime/install';
import { record } from '@advisor-kit/runtime/journal';
import { loadUserSettings } from '@advisor-kit/runtime/settings';
import { host } from '../places.js';
import { agentPath, agentText, catalogProblem } from './agent-file.js';

export interface SetupRequest {
  reset?: boolean;
  model?: string;
  effort?: string;
}

/** Flags, then the kit's own settings where they name a Codex advisor, then the catalog's top. */
async function choose(kit: Kit, settings: Settings, request: SetupRequest) {
  const catalog = await readCatalog(kit, 'codex');
  if (!catalog?.[0]) {
    throw failed(
      'no_catalog',
      "Codex's model catalog cannot be read, so there is no exact model to name. Nothing was changed.",
      'Check that `codex debug models` works, then run this again.',
    );
  }
  const configured = catalog.find((it) => it.model === settings.model)?.model;
  const isForCodex = configured || (!settings.model && (settings.via ?? 'codex') === 'codex');
  const model = request.model ?? configured ?? catalog[0].model;
  const effort = request.effort ?? ((isForCodex && settings.effort) || subagentRules.effort);
  const problem = Object.hasOwn(modelRules.vendors.codex.skippedEfforts, effort)
    ? `An advisor never runs at the effort ${effort}.`
    : catalogProblem(catalog, model, effort);
  if (problem) throw badInput('unsupported_model', problem, 'Pass another --model or --effort.');
  return { model, effort };
}

/** Writes the agent file if it is missing, or with `reset` after moving the old one aside. */
export async function setUp(kit: Kit, request: SetupRequest) {
  const path = agentPath(kit);
  const exists = existsSync(path);
  if (exists && !request.reset) {
    if (!request.model && !request.effort) return { changed: false, backup: null };
    throw badInput(
      'agent_file_exists',
      `${path} exists, and its settings win.`,
      'Edit it, or add --reset to replace it and keep a backup.',
    );
  }
  const settings = await loadUserSettings(kit);
  const { model, effort } = await choose(kit, settings, request);
  // Codex loads only `.toml` files, so it does not see the backup.
  const backup = exists ? `${path}.backup-${kit.now().toISOString().replace(/\D/g, '')}` : null;
  if (backup) await rename(path, backup);
  const content = agentText(model, effort, settings.guidance);
  await apply(kit, `${host}/subagent`, [{ kind: 'file', path, content }]);
  await record(kit, { mode: 'install', event: 'subagent_set_up', text: path, data: { backup } });
  return { changed: true, backup };
}
