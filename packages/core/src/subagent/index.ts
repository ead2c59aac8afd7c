import { composeBrief } from '../advisor/index.js';
import { consultRules } from '../consult/rules.js';
import data from '../generated/subagent.json' with { type: 'json' };
import type { SubagentRules } from './schema.js';

export const subagentRules: SubagentRules = data;

export const subagentToolList = Object.entries(subagentRules.tools)
  .map(([tool, purpose]) => `${tool} to ${purpose}`)
  .join(', ');

export const subagentBrief = (guidance: readonly string[]): string =>
  composeBrief({
    brief: `${consultRules.brief}\n\nThe shell and all other tools are denied to you. On the advisor-kit MCP server, use ${subagentToolList}.`,
    sameFamily: true,
    guidance,
  });
