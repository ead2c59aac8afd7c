// The kit's file tools for an advisor in a pane. Its host starts them once, and they outlive every
// question, so each question announces itself and gets its own budget and its own view of the files.
import type { ToolServer } from '@advisor-kit/core/launch';
import type { Kit } from '@advisor-kit/runtime';
import type { FileTools } from '@advisor-kit/runtime/advisor/backend';
import { fileTools, noBudget, type ToolBudget } from '@advisor-kit/runtime/advisor/file-tools';
import { speakMcp } from '@advisor-kit/runtime/advisor/tool-server';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import { record } from '@advisor-kit/runtime/system/journal';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import * as z from 'zod';

const questions = defineDocuments({
  name: 'herdr-questions',
  version: 1,
  schema: z.object({ maxToolCalls: z.number(), endsAt: z.number() }),
});

/** `socket` and `name` tell one advisor from every other on this machine. */
export interface AdvisorPane {
  socket: string;
  name: string;
}

const idOf = ({ socket, name }: AdvisorPane) => `${socket} ${name}`;

export function toolServerFor(kit: Kit, pane: AdvisorPane): ToolServer {
  const [command = '', ...args] = kit.command;
  // Codex hands a server almost none of its environment.
  const env = { ADVISOR_HOME: kit.home };
  return { command, args: [...args, 'herdr', 'tools', idOf(pane)], env };
}

/** Holds the pane's tools to this budget while `ask` runs. */
export async function withToolBudget<T>(
  kit: Kit,
  pane: AdvisorPane,
  { maxToolCalls, timeoutMs }: ToolBudget,
  ask: () => Promise<T>,
): Promise<T> {
  const endsAt = kit.now().getTime() + timeoutMs;
  await questions.update(kit, idOf(pane), () => ({ maxToolCalls, endsAt }));
  return ask().finally(() => questions.remove(kit, idOf(pane)));
}

export function paneTools(kit: Kit, id: string): FileTools['run'] {
  let current: { endsAt: number; tools: FileTools } | undefined;
  return async (name, input) => {
    const settings = await loadSettings(kit);
    const { maxToolCalls = 0, endsAt = 0 } = (await questions.read(kit, id)) ?? {};
    const timeoutMs = endsAt - kit.now().getTime();
    // With no question open, a person is typing in the pane, and can stop it there.
    if (timeoutMs <= 0 || current?.endsAt !== endsAt) {
      const budget = timeoutMs > 0 ? { maxToolCalls, timeoutMs } : noBudget;
      current = { endsAt, tools: fileTools(kit, settings, budget) };
    }
    const output = await current.tools.run(name, input);
    await record(kit, {
      mode: 'consult',
      event: 'pane_read',
      text: `${name} ${JSON.stringify(input)}`,
    });
    return output;
  };
}

export const toolsOperation = defineOperation({
  command: 'herdr tools',
  summary: "Serve an advisor pane the kit's read, grep and list tools",
  input: z.object({ id: z.string().max(5000) }),
  positionals: ['id'],
  internal: true,
  async run({ id }, kit) {
    await speakMcp(paneTools(kit, id), { signal: kit.signal });
    return {};
  },
  render: () => '',
});
