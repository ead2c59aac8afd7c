import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { failed, oneLine } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import { codexHome } from '@advisor-kit/runtime/agents/host-files';
import { launcherPath } from '@advisor-kit/runtime/agents/launchers';
import { rowsFromEnd } from '@advisor-kit/runtime/agents/transcripts';
import { wakeLeadsOnReopen } from '@advisor-kit/runtime/session/hook-driver';
import { type HookHost, hostSeconds } from '@advisor-kit/runtime/session/hook-host';
import { denyToolUse } from '@advisor-kit/runtime/session/tool-hooks';
import { findProgram, runProcess } from '@advisor-kit/runtime/system/process';
import { host, waiterId } from './paths.js';
import { transcripts } from './transcripts.js';

const block = (reason: string) => ({ decision: 'block', reason });
const recentHistoryBytes = 256 * 1024;

const takesValue =
  /^(?:-[cmpsaCi]|--(?:config|model|profile|sandbox|ask-for-approval|cd|image|enable|disable|add-dir|local-provider))$/;

/** Only the first operand, because a prompt or a flag's value may say "exec" too. */
const subcommandIn = (args: string[]) =>
  args.find((arg, at) => at > 0 && !arg.startsWith('-') && !takesValue.test(args[at - 1] ?? ''));

export const codex: HookHost = {
  host,
  transcripts,
  isHeadless: (_kit, { args }) => /^(?:exec|e)$/.test(subcommandIn(args) ?? ''),
  findOpen: ({ env }, session) =>
    existsSync(join(codexHome(env), 'thread-writer-locks', `${session}.lock`)) ? {} : undefined,
  continueWith: block,
  // Shown as "Hook stopped", where a block would be "Blocked by hook".
  refuse: (stopReason) => ({ continue: false, stopReason }),
  deny: denyToolUse,
  unwrap: (prompt) => prompt,

  async enqueue(kit, session, text) {
    const args = ['queue', `--thread=${session}`, `--message=${text}`];
    const program = findProgram(kit, 'codex') ?? 'codex';
    const timeoutMs = hostSeconds.wake * 1000;
    const { exitCode, ending, stderr } = await runProcess(kit, program, args, { timeoutMs });
    if (exitCode === 0) return;
    throw failed(
      'wake_failed',
      `\`codex queue\` could not reach the conversation: ${oneLine(stderr.slice(-300)) || ending}.`,
      'Check that `codex` is on the PATH and up to date, then send the conversation any message.',
    );
  },

  // Detached, because Codex kills a hook's ordinary children with the hook.
  async startWaiter({ home, env }, payload) {
    const child = spawn(launcherPath({ home }, host, 'hook'), [waiterId], {
      env,
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    await once(child, 'spawn');
    child.stdin.on('error', () => {}).end(JSON.stringify(payload));
    child.unref();
  },

  // Text submitted during a Stop hook shows nowhere else until that hook has answered.
  async lastInput({ env }, session) {
    const history = join(codexHome(env), 'history.jsonl');
    for await (const row of rowsFromEnd(history, { maxBytes: recentHistoryBytes })) {
      if (row.includes(session)) return row;
    }
    return undefined;
  },
};

/** Reopening a conversation runs no hook until its first prompt. */
export const onHostStart = (kit: Kit) => wakeLeadsOnReopen(kit, codex);
