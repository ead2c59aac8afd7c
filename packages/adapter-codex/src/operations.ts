import { badInput, exitCodes } from '@advisor-kit/core';
import { choiceInput } from '@advisor-kit/runtime/advisor/choose';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import * as z from 'zod';
import { host } from './paths.js';
import { describeStatus, setUp, subagentStatus } from './subagent-setup.js';
import { fileTools } from './subagent-tools.js';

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
  summary: "Say whether Codex's advisor subagent is set up and held read-only",
  input: z.object({}),
  tool: { name: 'codex_status', readOnly: true },
  run: (_input, kit) =>
    subagentStatus(kit, kit.workspace !== undefined && kit.worker.host === host),
  render: describeStatus,
});

export const operations = [setup, status, ...fileTools];
