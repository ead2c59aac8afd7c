// A file tool's call is judged, stored and allowed as a command line, just like a shell's.
import { shellWord } from '@advisor-kit/core';
import { typeToolCall } from '@advisor-kit/core/agents';
import type { HookPayload } from '../agents/hook-conditions.js';

/** What a patch does to a file, by the heading that names it. Any other heading edits it. */
const headings = { 'Add File': 'write', 'Move to': 'write', 'Delete File': 'delete' };

function verbFor(path: string, input: Record<string, unknown>): string {
  if (typeof input.content === 'string') return 'write';
  const patch = Object.values(input).join('\n');
  const isHeaded = ([heading]: string[]) => patch.includes(`*** ${heading}: ${path}\n`);
  return Object.entries(headings).find(isHeaded)?.[1] ?? 'edit';
}

/** Tools expand `~` themselves, and no path may read as a flag. */
const pathWord = (path: string) =>
  path.startsWith('~/') ? `~/${shellWord(path.slice(2))}` : shellWord(path.replace(/^-/, './-'));

/** Undefined for a call that changes nothing. */
export function commandToJudge(host: string, { tool_name, tool_input }: HookPayload) {
  const { kind, command, paths = [] } = typeToolCall(host, tool_name, tool_input);
  if (kind !== 'edit') return command;
  return paths.map((it) => `file:${verbFor(it, Object(tool_input))} ${pathWord(it)}`).join('; ');
}
