import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { badInput, failed, isAdvisorError, oneLine, stoppedByRule } from '@advisor-kit/core';
import type { CatalogModel } from '@advisor-kit/core/pairing';
import { modelRules } from '@advisor-kit/core/rules/models';
import { subagentRules } from '@advisor-kit/core/rules/subagent';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '@advisor-kit/runtime';
import { readCatalog } from '@advisor-kit/runtime/advisor/vendors';
import { codexHome } from '@advisor-kit/runtime/agents/host-files';
import { apply, listInstalled } from '@advisor-kit/runtime/install/apply';
import { readConfig } from '@advisor-kit/runtime/install/config-file';
import { record } from '@advisor-kit/runtime/system/journal';
import { loadUserSettings } from '@advisor-kit/runtime/system/settings';
import { stringify } from 'smol-toml';
import * as z from 'zod';
import { askCodex, type CodexView, type HookState } from './app-server.js';
import { host } from './paths.js';
import { hooksJustRan, subagentBrief } from './subagent-guard.js';
import { subagentHooks } from './subagent-hooks.js';

export const agentPath = ({ env }: Kit): string =>
  join(codexHome(env), 'agents', `${subagentRules.name}.toml`);

function agentText(model: string, effort: string, guidance: readonly string[]): string {
  const settings = {
    name: subagentRules.name,
    description: subagentRules.description,
    model,
    model_reasoning_effort: effort,
    sandbox_mode: 'read-only',
    developer_instructions: subagentBrief(guidance),
  };
  return `# From \`advisor codex setup\`, which keeps your edits. The guard knows this agent by its name.\n${stringify(settings).trimEnd()}\n`;
}

interface AgentFile {
  state: 'missing' | 'valid' | 'malformed' | 'unsupported' | 'unverified';
  /** A sentence, for the last three states. */
  problem?: string;
  model?: string;
  effort?: string;
}

const text = z.string().trim().min(1);
const shape = z.object({
  name: z.literal(subagentRules.name),
  description: text,
  developer_instructions: text,
  model: text.optional(),
  model_reasoning_effort: text.optional(),
});

/** Why Codex would not run this model at this effort, if it would not. */
function catalogProblem(catalog: CatalogModel[], model: string, effort?: string) {
  const entry = catalog.find((it) => it.model === model);
  if (!entry) {
    const models = catalog.map((it) => it.model).join(', ');
    return `Codex's catalog has no model ${oneLine(model, 100)}. It has ${models}.`;
  }
  if (!effort || !entry.efforts || entry.efforts.includes(effort)) return undefined;
  return `${model} has no effort ${oneLine(effort, 100)}. It has ${entry.efforts.join(', ')}.`;
}

export async function inspectAgentFile(kit: Kit, codex?: CodexView): Promise<AgentFile> {
  const path = agentPath(kit);
  const data = await readConfig('toml', path).catch((error: unknown) => {
    if (isAdvisorError(error)) return error;
    throw error;
  });
  if (data === undefined) return { state: 'missing' };
  if (isAdvisorError(data)) return { state: 'malformed', problem: data.message };
  const parsed = shape.safeParse(data);
  if (!parsed.success) {
    const keys = parsed.error.issues.map((issue) => issue.path[0]).join(', ');
    return { state: 'malformed', problem: `These keys are missing or wrong: ${keys}.` };
  }

  const { model, model_reasoning_effort: effort } = parsed.data;
  const rejection = codex?.warnings.find((warning) => warning.includes(path));
  if (rejection) return { state: 'malformed', problem: oneLine(rejection, 400), model, effort };
  if (!model) return { state: 'valid', effort };
  const catalog = await readCatalog(kit, 'codex');
  const problem = catalog
    ? catalogProblem(catalog, model, effort)
    : "Codex's catalog cannot be read.";
  const state = catalog ? 'unsupported' : 'unverified';
  return problem ? { state, problem, model, effort } : { state: 'valid', model, effort };
}

interface SetupRequest {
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
  const { guard } = await subagentStatus(kit);
  if (guard !== 'trusted') {
    const message = `Only the kit's hooks keep the subagent from writing, and they are ${guard}. Nothing was changed.`;
    throw stoppedByRule('hooks_not_trusted', message, hookFixes[guard]);
  }
  // Codex loads only `.toml` files, so it does not see the backup.
  const backup = exists ? `${path}.backup-${kit.now().toISOString().replace(/\D/g, '')}` : null;
  if (backup) await rename(path, backup);
  const content = agentText(model, effort, settings.guidance);
  await apply(kit, `${host}/subagent`, [{ kind: 'file', path, content }]);
  await record(kit, { mode: 'install', event: 'subagent_set_up', text: path, data: { backup } });
  return { changed: true, backup };
}

type GuardState = HookState | 'unknown';

export const hookFixes: Record<Exclude<GuardState, 'trusted'>, string> = {
  untrusted: 'Start `codex` in a terminal and trust the hooks when it asks, or type /hooks there.',
  disabled: 'Switch them on under /hooks in Codex, and start it without `--disable hooks`.',
  absent: 'Run `advisor install codex`, and see that `features.hooks` is not false in config.toml.',
  unknown: 'Run `advisor doctor` in your own terminal.',
};

export const fileFixes: Record<Exclude<AgentFile['state'], 'valid'>, string> = {
  missing: 'Run `advisor codex setup` to create it.',
  malformed: 'Correct it, or run `advisor codex setup --reset`, which keeps a backup.',
  unsupported: 'Correct it, or run `advisor codex setup --reset`, which keeps a backup.',
  unverified: 'Check that `codex debug models` works.',
};

function listedGuard(codex: CodexView | undefined): GuardState {
  const states = subagentHooks.map(({ id }) => codex?.hookState(id) ?? 'unknown');
  return states.find((state) => state !== 'trusted') ?? 'trusted';
}

/** Changes no config. `isToolCall` is for a call that the hooks have seen, if they run at all. */
export async function subagentStatus(kit: Kit, isToolCall = false) {
  const path = agentPath(kit);
  const hooksRan = isToolCall && (await hooksJustRan(kit));
  const isInstalled = (await listInstalled(kit)).includes(host);
  const codex =
    isInstalled || existsSync(path) ? await askCodex(kit).catch(() => undefined) : undefined;
  let guard = isInstalled ? listedGuard(codex) : 'absent';
  if (hooksRan) guard = 'trusted';
  else if (isToolCall && guard === 'trusted') guard = 'disabled';
  const file = await inspectAgentFile(kit, codex);
  return { path, ...file, guard, ready: file.state === 'valid' && guard === 'trusted' };
}

export function describeStatus(status: Awaited<ReturnType<typeof subagentStatus>>): string {
  const { path, state, problem, model, effort, guard, ready } = status;
  const settings = `${model ?? "the worker's model"}${effort ? ` at ${effort} effort` : ''}`;
  return [
    `Agent file: ${state} (${path})`,
    `  ${state === 'valid' ? settings : [problem, fileFixes[state]].filter(Boolean).join('\n  ')}`,
    `Guard hooks: ${guard}`,
    ...(guard === 'trusted' ? [] : [`  ${hookFixes[guard]}`]),
    ready
      ? 'Ready: a worker may spawn the advisor subagent.'
      : `Not ready: do not spawn the advisor subagent${guard === 'trusted' ? '' : ', as nothing would stop it from writing'}.`,
  ].join('\n');
}
