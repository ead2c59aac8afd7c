import type { Kit } from '@advisor-kit/runtime';
import { listInstalled } from '@advisor-kit/runtime/install';
import { askCodex, type CodexView, type HookState } from '../app-server.js';
import { host } from '../places.js';
import { type AgentFile, agentPath, inspectAgentFile } from './agent-file.js';
import { subagentHooks } from './hooks.js';
import { takeProof } from './proof.js';

type GuardState = HookState | 'unknown';

export interface SubagentStatus extends AgentFile {
  path: string;
  guard: GuardState;
  /** Whether a worker may spawn the subagent. */
  ready: boolean;
}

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

async function listedGuard(kit: Kit, view: () => Promise<CodexView | undefined>) {
  if (!(await listInstalled(kit)).includes(host)) return 'absent';
  const codex = await view();
  if (!codex) return 'unknown';
  const states = subagentHooks.map(({ id }) => codex.hookState(id));
  return states.find((state) => state !== 'trusted') ?? 'trusted';
}

/** Changes no config. `signed` is for a call that the hooks have seen, if they run at all. */
export async function subagentStatus(kit: Kit, signed = false): Promise<SubagentStatus> {
  let asked: Promise<CodexView | undefined> | undefined;
  const view = () => {
    asked ??= askCodex(kit).catch(() => undefined);
    return asked;
  };
  let guard: GuardState = signed && (await takeProof(kit)) ? 'trusted' : 'unknown';
  if (guard !== 'trusted') {
    const listed = await listedGuard(kit, view);
    guard = signed && listed === 'trusted' ? 'disabled' : listed;
  }
  const file = await inspectAgentFile(kit, view);
  return {
    path: agentPath(kit),
    ...file,
    guard,
    ready: file.state === 'valid' && guard === 'trusted',
  };
}

export function describeStatus(status: SubagentStatus): string {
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
