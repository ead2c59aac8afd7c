// Gemini CLI has no way to start a turn from outside, so all work is done at a turn's end.

import type { Kit } from '@advisor-kit/runtime';
import type { HookPayload } from '@advisor-kit/runtime/agents/hook-conditions';
import type { HookHandler } from '@advisor-kit/runtime/agents/hooks';
import { readLastTurn } from '@advisor-kit/runtime/agents/transcripts';
import { findHostProcess, type HookHost, isPiped } from '@advisor-kit/runtime/session/hook-host';
import { onInterrupt, onStop } from '@advisor-kit/runtime/session/stop-hook';
import { abortWhen } from '@advisor-kit/runtime/system/poll';
import { noteCaller } from './mcp-server.js';
import { host } from './paths.js';
import { transcripts } from './transcripts.js';

const deny = (reason: string) => ({ decision: 'deny', reason });

const lastTurnOf = async ({ transcript_path: path }: HookPayload) =>
  path ? readLastTurn(transcripts, path) : undefined;

export const geminiCli: HookHost = {
  host,
  transcripts,
  cannotWake: true,
  // What follows the flag for a first prompt may be that prompt's words.
  isHeadless: (_kit, host) =>
    isPiped(host) ||
    /^(?:-p|--prompt)(?:=|$)/.test(
      host.args.find((arg) => /^(?:-[pi]$|-[pi]=|--prompt)/.test(arg)) ?? '',
    ),
  continueWith: deny,
  refuse: deny,
  deny,
  // The hook runs after a failed request too, and its payload joins every reply since the prompt.
  async endedTurn(payload) {
    const last = await lastTurnOf(payload);
    return last && (last.ended ? last.turn : { ...last.turn, ending: 'error' });
  },
};

/** No payload names the model. */
const withModel = async (kit: Kit, payload: HookPayload): Promise<Kit> => ({
  ...kit,
  worker: { ...kit.worker, ...(await lastTurnOf(payload))?.worker },
});

/** Esc leaves this hook running, and shows only in the transcript. */
export const afterAgent: HookHandler = async (payload, given) => {
  const kit = await withModel(given, payload);
  let sawEsc = false;
  async function wasInterrupted() {
    const last = await lastTurnOf(payload).catch(() => undefined);
    sawEsc ||= last?.turn.ending === 'interrupted';
    return sawEsc;
  }
  const stop = { ...payload, last_assistant_message: payload.prompt_response };
  const result = await abortWhen(kit, wasInterrupted, (signal) =>
    onStop(geminiCli)(stop, { ...kit, signal }),
  );
  return (await wasInterrupted()) ? onInterrupt(geminiCli)(payload, kit) : result;
};

export const beforeOurTool: HookHandler = async (payload, kit) =>
  void (await noteCaller(await withModel(kit, payload), findHostProcess().pid));
