import { join } from 'node:path';
import { isAdvisorError, oneLine } from '@advisor-kit/core';
import type { CatalogModel } from '@advisor-kit/core/models';
import { subagentBrief, subagentRules } from '@advisor-kit/core/subagent';
import type { Kit } from '@advisor-kit/runtime';
import { codexHome, readCatalog } from '@advisor-kit/runtime/backends';
import { readConfig } from '@advisor-kit/runtime/install';
import { stringify } from 'smol-toml';
import * as z from 'zod';
import type { CodexView } from '../app-server.js';

export const agentPath = ({ env }: Kit): string =>
  join(codexHome(env), 'agents', `${subagentRules.name}.toml`);

export function agentText(model: string, effort: string, guidance: readonly string[]): string {
  const { name, description } = subagentRules;
  const settings = {
    name,
    description,
    model,
    model_reasoning_effort: effort,
    sandbox_mode: 'read-only',
    developer_instructions: subagentBrief(guidance),
  };
  return `# From \`advisor codex setup\`, which keeps your edits. The guard knows this agent by its name.\n${stringify(settings).trimEnd()}\n`;
}

export interface AgentFile {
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
export function catalogProblem(catalog: CatalogModel[], model: string, effort?: string) {
  const entry = catalog.find((it) => it.model === model);
  if (!entry) {
    const models = catalog.map((it) => it.model).join(', ');
    return `Codex's catalog has no model ${oneLine(model, 100)}. It has ${models}.`;
  }
  if (!effort || !entry.efforts || entry.efforts.includes(effort)) return undefined;
  return `${model} has no effort ${oneLine(effort, 100)}. It has ${entry.efforts.join(', ')}.`;
}

export async function inspectAgentFile(
  kit: Kit,
  view: () => Promise<CodexView | undefined>,
): Promise<AgentFile> {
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
  const rejection = (await view())?.warnings.find((warning) => warning.includes(path));
  if (rejection) return { state: 'malformed', problem: oneLine(rejection, 400), model, effort };
  if (!model) return { state: 'valid', effort };
  const catalog = await readCatalog(kit, 'codex');
  const problem = catalog
    ? catalogProblem(catalog, model, effort)
    : "Codex's catalog cannot be read.";
  const state = catalog ? 'unsupported' : 'unverified';
  return problem ? { state, problem, model, effort } : { state: 'valid', model, effort };
}
