// Gemini CLI tells an MCP server nothing of the conversation. So a hook runs before each of our
// tools and leaves a note for the server, under the id of the process that started them both.
import { readFileSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { installRules } from '@advisor-kit/core/rules/install';
import type { Kit } from '@advisor-kit/runtime';
import type { ToolCaller } from '@advisor-kit/runtime/agents/adapter';
import { markerPath } from '@advisor-kit/runtime/agents/hook-conditions';
import { prepareMarkerPath } from '@advisor-kit/runtime/agents/markers';

const marker = 'gemini-caller';
const ownNote = ({ home }: Kit) => markerPath(home, marker, String(process.ppid));

export async function noteCaller(kit: Kit, hostPid: number): Promise<void> {
  const caller: ToolCaller = { worker: kit.worker, cwd: kit.cwd };
  const path = await prepareMarkerPath(kit, marker, String(hostPid));
  await writeFile(path, JSON.stringify(caller), { mode: 0o600 });
}

export function toolCaller(_meta: unknown, kit: Kit): ToolCaller | undefined {
  try {
    return JSON.parse(readFileSync(ownNote(kit), 'utf8'));
  } catch {
    return undefined;
  }
}

/** Gemini CLI keeps these from a server unless its manifest names them. */
export const withheldVariables = installRules.forwardedVariables.filter((name) =>
  /KEY|TOKEN|CREDENTIAL|CERT|HEADERS|PROXY/i.test(name),
);

export async function onServerStart(kit: Kit): Promise<void> {
  // One that the user has not set arrives empty, which another program may take for a value.
  for (const name of withheldVariables) if (kit.env[name] === '') delete kit.env[name];
  process.once('exit', () => rmSync(ownNote(kit), { force: true }));
}
