// Gemini CLI has no way to start a turn from outside, so all work is done at a turn's end.
import { hookRules } from '@advisor-kit/core/rules/hooks';
import type { Kit } from '@advisor-kit/runtime';
import type { HookPayload } from '@advisor-kit/runtime/agents/hook-conditions';
import type { HookHandler } from '@advisor-kit/runtime/agents/hooks';
import { readLastTurn } from '@advisor-kit/runtime/agents/transcripts';
import { hookLeadHost } from '@advisor-kit/runtime/session/hook-driver';
import { findHostProcess, type HookHost } from '@advisor-kit/runtime/session/hook-host';
import { onPrompt } from '@advisor-kit/runtime/session/prompt-hook';
import {
  onInterrupt,
  onSessionEnd,
  onSessionStart,
  onStop,
} from '@advisor-kit/runtime/session/stop-hook';
import { onCommand } from '@advisor-kit/runtime/session/tool-hooks';
import { checks } from './install.js';
import { noteCaller } from './mcp-server.js';
import { host } from './paths.js';
import { transcripts } from './transcripts.js';

const deny = (reason: string) => ({ decision: 'deny', reason });

const lastTurnOf = async ({ transcript_path: path }: HookPayload) =>
  path ? readLastTurn(transcripts, path) : undefined;

export const geminiCli: HookHost = {
  host,
  transcripts,
  checks,
  cannotWake: true,
  isHeadless: (_kit, { args }) => args.some((arg) => /^(?:-p|--prompt)(?:=|$)/.test(arg)),
  continueWith: deny,
  refuse: deny,
  deny,
  unwrap: () => undefined,
  // The hook runs after a failed request too, and its payload joins every reply since the prompt.
  async endedTurn(payload) {
    const last = await lastTurnOf(payload);
    return last && (last.ended ? last.turn : { ...last.turn, ending: 'error' });
  },
};

export const lead = hookLeadHost(geminiCli);

/** No payload names the model. */
const withModel = async (kit: Kit, payload: HookPayload): Promise<Kit> => ({
  ...kit,
  worker: { ...kit.worker, ...(await lastTurnOf(payload))?.worker },
});

/** Esc leaves this hook running, and shows only in the transcript. */
const stop: HookHandler = async (payload, given) => {
  const kit = await withModel(given, payload);
  const esc = new AbortController();
  async function look() {
    const last = await lastTurnOf(payload).catch(() => undefined);
    if (last?.turn.ending === 'interrupted') esc.abort();
  }
  const timer = setInterval(look, hookRules.pollMs);
  const result = await onStop(geminiCli)(
    { ...payload, last_assistant_message: payload.prompt_response },
    { ...kit, signal: AbortSignal.any([kit.signal, esc.signal]) },
  ).finally(() => clearInterval(timer));
  await look();
  return esc.signal.aborted ? onInterrupt(geminiCli)(payload, kit) : result;
};

const caller: HookHandler = async (payload, kit) =>
  void (await noteCaller(await withModel(kit, payload), findHostProcess().pid));

export const handlers = {
  open: onSessionStart(geminiCli),
  prompt: onPrompt(geminiCli),
  stop,
  close: onSessionEnd(geminiCli),
  caller,
  guard: onCommand(geminiCli),
};
