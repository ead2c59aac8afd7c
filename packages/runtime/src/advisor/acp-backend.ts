// An agent on the Agent Client Protocol as the advisor. It starts in an empty folder, away from the
// project and its settings, and has no tools but the kit's.
import { join } from 'node:path';
import { formatDuration, noUsage, plural } from '@advisor-kit/core';
import { withoutAgentMarks } from '@advisor-kit/core/launch';
import { type AcpId, ownModel } from '@advisor-kit/core/pairing';
import { acpLaunches } from '@advisor-kit/core/rules/acp-launches';
import { advisorRules } from '@advisor-kit/core/rules/advisor';
import { installRules } from '@advisor-kit/core/rules/install';
import { launchRules } from '@advisor-kit/core/rules/launch';
import * as z from 'zod';
import { type AcpRole, acpSession } from '../agents/acp.js';
import { makePrivateFolder } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { type BackendRequest, type BackendResult, failedCall } from './backend.js';
import type { Cause } from './failures.js';
import { toolHandler } from './tool-server.js';

const storedSession = z.object({ version: z.literal(1), id: z.string() });

/** Each agent puts the server's name before a tool's in a way of its own. */
const kitTool = new RegExp(`^(mcp_+)?${installRules.serverName.replace('-', '[-_]')}[-_]`);

export async function askAcp(kit: Kit, id: AcpId, request: BackendRequest): Promise<BackendResult> {
  const { schema, fileTools, maxToolCalls, timeoutMs } = request;
  if (!acpLaunches[id].advisor) return failedCall(kit, id, { code: 'incompatible' }, noUsage);
  let session = storedSession.safeParse(request.session).data?.id;
  if (typeof request.session === 'object' && !session) {
    return failedCall(kit, id, { code: 'session_lost' });
  }
  const shape = schema ? `\n\nThe JSON Schema of your reply: ${JSON.stringify(schema)}` : '';
  const role: AcpRole = {
    name: 'advisor',
    server: fileTools && toolHandler(fileTools),
    async prepare(folder) {
      folder.write('brief.instructions.md', request.brief + shape);
      return launchRules.environment.set;
    },
    judge: async ({ tool_name }) =>
      kitTool.test(String(tool_name)) ? {} : { refusal: 'An advisor has only its reading tools.' },
    permits: async () => false,
  };
  // The same folder each time, since agents find a conversation again by its folder.
  const cwd = join(kit.home, 'advisor-folder');
  makePrivateFolder(cwd);
  const model = request.model === ownModel ? undefined : request.model;
  const there = { ...kit, cwd, env: withoutAgentMarks(kit.env) };
  const agent = acpSession(there, id, role, { session, model });

  let limit: Cause | undefined;
  function end(cause: Cause): void {
    limit ??= cause;
    agent.cancel();
  }
  const timer = setTimeout(end, timeoutMs, { code: 'timeout', limit: formatDuration(timeoutMs) });
  const calls = new Set<string>();
  // A prompt that began with a slash would be a command to the agent.
  const prompt = request.prompt.replace(/^\s*(?=\/)/, 'Question: ');
  const { text, cause, usage } = await agent
    .prompt(prompt, (event) => {
      if (event.type === 'session') session = event.session;
      if (event.type !== 'tool') return;
      if (calls.add(event.call.id).size > maxToolCalls + advisorRules.tools.graceCalls) {
        end({ code: 'tool_limit', limit: plural(maxToolCalls, 'tool call') });
      }
    })
    .finally(() => clearTimeout(timer));
  if (kit.signal.aborted) return failedCall(kit, id, { code: 'cancelled' }, usage);
  if (text === undefined) return failedCall(kit, id, limit ?? cause ?? { code: 'crashed' }, usage);
  const kept = request.session !== 'none' && { session: { version: 1, id: session } };
  return { ok: true, text, usage, ...kept };
}
