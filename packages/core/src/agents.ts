// What is known of each coding agent, from rules/agents/.
import { agents } from './generated/agents.js';
import { otherAgentRules } from './generated/other-agents.js';
import type { Agent } from './schemas/agents.js';
import { shellWord } from './text.js';
import type { ToolCall } from './turn.js';

export const agentOf = (host: string | undefined): Agent | undefined =>
  agents.find((agent) => agent.host === host);

/** The agent that a terminal multiplexer calls `kind`. */
export const agentInPane = (kind: string): Agent | undefined =>
  agents.find(({ pane }) => pane?.kind === kind);

/** Those of a known host come first, since it may set a general one as well. */
export const agentMarks: (Agent['marks'][number] & Partial<Pick<Agent, 'host' | 'family'>>)[] = [
  ...agents.flatMap(({ host, family, marks }) => marks.map((mark) => ({ ...mark, host, family }))),
  ...otherAgentRules.marks.map((variable) => ({ variable })),
];

/** The host that marked this environment as its agent's shell, if one did. */
export const agentMarkIn = (env: Record<string, string | undefined>) =>
  agentMarks.find(({ variable }) => env[variable]);

export type ToolType = Required<Pick<ToolCall, 'kind'>> & Pick<ToolCall, 'command' | 'paths'>;

const patchedFile = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.*\S)/gm;

function textsAt(input: unknown, fields: readonly string[]): string[] {
  const values: unknown[] = fields.flatMap((field) => Object(input)[field]);
  return values.filter((value) => typeof value === 'string');
}

/**
 * What a call does. `input` is the tool's arguments, from a transcript or from a hook's
 * `tool_input`. A shell call whose script cannot be found has no `command`, and one that names
 * a folder begins with a `cd`.
 */
export function typeToolCall(host: string, name: unknown, input: unknown): ToolType {
  const agent = agentOf(host);
  if (!agent) return { kind: 'other' };
  const { tools, toolInput } = agent;
  const kinds = Object.keys(tools) as (keyof typeof tools)[];
  const kind = kinds.find((each) => tools[each].includes(name as string)) ?? 'other';
  if (kind === 'shell') {
    const words = textsAt(input, toolInput.command);
    const moves = textsAt(input, toolInput.folder)
      .filter(Boolean)
      .map((it) => `cd ${shellWord(it)} && `);
    return words.length > 0 ? { kind, command: moves.join('') + words.join(' ') } : { kind };
  }
  if (kind !== 'edit' && kind !== 'read') return { kind };
  const patched = textsAt(input, toolInput.patch).flatMap((patch) =>
    [...patch.matchAll(patchedFile)].flatMap(([, path]) => path ?? []),
  );
  return { kind, paths: [...new Set([...textsAt(input, toolInput.paths), ...patched])] };
}
