import { badInput, exitCodes } from '@advisor-kit/core';
import { subagentRules } from '@advisor-kit/core/rules/subagent';
import type { Kit } from '@advisor-kit/runtime';
import { choiceInput } from '@advisor-kit/runtime/advisor/choose';
import { fileTools, noBudget } from '@advisor-kit/runtime/advisor/file-tools';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import { redact } from '@advisor-kit/runtime/system/redaction';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import { collectDiff } from '@advisor-kit/runtime/workspace/show-change';
import * as z from 'zod';
import { host } from './paths.js';
import { describeStatus, setUp, subagentStatus } from './subagent-setup.js';

const setup = defineOperation({
  command: 'codex setup',
  summary: "Create the file of Codex's advisor subagent, if it is missing",
  input: z.object({
    status: z.boolean().optional().describe('only report; change nothing'),
    reset: z.boolean().optional().describe('replace the file, and keep a backup'),
    model: choiceInput.model,
    effort: choiceInput.effort,
  }),
  tool: { name: 'codex_setup', readOnly: false },
  async run({ status = false, ...request }, kit) {
    if (status && Object.values(request).some(Boolean)) {
      const remedy = 'Pass --status alone, or leave it out.';
      throw badInput('bad_usage', '--status changes nothing, so it takes no other option.', remedy);
    }
    const outcome = status ? { changed: false, backup: null } : await setUp(kit, request);
    const found = await subagentStatus(kit);
    return { ...found, ...outcome, failed: !status && found.state !== 'valid' };
  },
  render: (output) =>
    [
      ...(output.changed ? ['Wrote the agent file. Codex sees it in a new conversation.'] : []),
      ...(output.backup ? [`The old file is kept as ${output.backup}.`] : []),
      describeStatus(output),
    ].join('\n'),
  exitCode: ({ failed }) => (failed ? exitCodes.failed : exitCodes.done),
});

// A tool of its own, because Codex asks for approval before any call of one that can write.
const status = defineOperation({
  command: 'codex status',
  summary: "Say whether Codex's advisor subagent is set up and read-only",
  input: z.object({}),
  tool: { name: 'codex_status', readOnly: true },
  run: (_input, kit) =>
    subagentStatus(kit, kit.workspace !== undefined && kit.worker.host === host),
  render: describeStatus,
});

const subagentTool = <Input extends z.ZodObject>(
  name: keyof typeof subagentRules.tools,
  input: Input,
  run: (input: z.output<Input>, kit: Kit) => Promise<string | undefined>,
) =>
  defineOperation({
    command: name.replace('_', ' '),
    summary: `For the advisor subagent: ${subagentRules.tools[name]}`,
    input,
    tool: { name, readOnly: true },
    internal: true,
    run: async (given, kit) => ({ text: (await run(given, kit)) ?? '' }),
    render: ({ text }) => text,
  });

/** The subagent reads with the API advisor's tools, so denied paths and redaction apply. */
async function useFileTool(kit: Kit, name: string, input: Record<string, unknown>) {
  // The subagent's hook keeps its budget, because each call here is on its own.
  return fileTools(kit, await loadSettings(kit), noBudget).run(name, input);
}

const path = z.string().min(1).max(4096);
const under = path.optional().describe('a folder');

export const operations = [
  setup,
  status,
  subagentTool(
    'codex_read',
    z.object({ path, from: z.int().min(1).default(1).describe('the first line') }),
    ({ path, from }, kit) => useFileTool(kit, 'read', { path, fromLine: from }),
  ),
  subagentTool('codex_list', z.object({ under }), ({ under }, kit) =>
    useFileTool(kit, 'list', { path: under }),
  ),
  subagentTool(
    'codex_search',
    z.object({ text: z.string().min(1).max(500).describe('plain text, in any case'), under }),
    ({ text, under }, kit) => useFileTool(kit, 'grep', { pattern: text, path: under }),
  ),
  subagentTool('codex_diff', z.object({}), async (_input, kit) =>
    redact(kit, (await collectDiff(kit, await loadSettings(kit))).text),
  ),
];
