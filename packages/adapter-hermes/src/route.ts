// The advisor as Hermes reaches it: the plugin makes the call, so no key leaves Hermes.
import { formatDuration, noUsage, oneLine, unknownUsage } from '@advisor-kit/core';
import { sharesFamily } from '@advisor-kit/core/pairing';
import type { Backend, BackendResult } from '@advisor-kit/runtime/advisor/backend';
import type { Advisor } from '@advisor-kit/runtime/advisor/call';
import { causeIn, detailCharacters, failureTable } from '@advisor-kit/runtime/advisor/failures';
import * as z from 'zod';
import { host } from './paths.js';
import { type Route, trustRemedy } from './profile.js';
import type { Answer, Link } from './protocol.js';

interface Destination extends Route {
  home: string;
  session: string;
  workerModel: string;
}

const tokens = z.number().nonnegative().catch(0);
const completion = z.object({
  text: z.string(),
  model: z.string().optional().catch(undefined),
  inputTokens: tokens,
  cachedInputTokens: tokens,
  outputTokens: tokens,
  costUsd: z.number().nullable().catch(null),
});

const switchWith = '/advisor model';
const remedy = `Check the provider in Hermes, or choose another with ${switchWith}.`;

function refused(error: NonNullable<Answer['error']>, to: Destination, now: Date): BackendResult {
  const detail = oneLine(error.text || error.name, detailCharacters);
  if (error.name === 'PluginLlmTrustError') {
    const message = `Hermes does not trust the plugin with this model or provider. (${detail})`;
    const failure = { code: 'rejected' as const, message, remedy: trustRemedy(to.home, to) };
    return { ok: false, usage: noUsage, failure };
  }
  const cause = causeIn(`status ${error.status} ${error.text || error.name}`, now, 'crashed');
  const { code } = cause;
  const resetsAt = cause.resetsAt?.toISOString();
  return {
    ok: false,
    usage: failureTable[code].unbilled ? noUsage : unknownUsage,
    failure: {
      code,
      message: `Hermes's call to the model failed. (${detail})`,
      detail,
      remedy: (code === 'rejected' && cause.remedy) || remedy,
      resetsAt,
    },
  };
}

const backendFor =
  (link: Link, to: Destination): Backend =>
  async (kit, { brief, prompt, timeoutMs }) => {
    const { session, model, provider } = to;
    const messages = [
      { role: 'system', content: brief },
      { role: 'user', content: prompt },
    ];
    const request = { session, model, provider, messages, timeoutSeconds: timeoutMs / 1000 };
    const answer = await link.ask({ method: 'complete', ...request }, timeoutMs, kit.signal);
    if (answer?.error) return refused(answer.error, to, kit.now());
    if (answer) {
      const { text, model: answered, ...usage } = completion.parse(answer.result);
      return { ok: true, text, usage, model: answered };
    }
    const message = kit.signal.aborted
      ? failureTable.cancelled.message
      : `The model gave no answer within ${formatDuration(timeoutMs)}.`;
    const code = kit.signal.aborted ? 'cancelled' : 'timeout';
    return { ok: false, usage: unknownUsage, failure: { code, message, remedy } };
  };

/** Without a link it only describes the advisor, for a process that does not serve the plugin. */
export function ownAdvisor(to: Destination, link?: Link) {
  const model = to.model || to.workerModel || 'default';
  const advisor: Advisor = {
    via: host,
    model,
    effort: null,
    // Quota is tracked by this, so that an outage ends with a change of model or provider.
    baseUrl: JSON.stringify([to.home, to.provider, model]),
    reason: "Hermes's own model route.",
    explicit: true,
    fallback: false,
    sameFamily: !to.model || sharesFamily({ model: to.workerModel }, model),
    switchWith,
    backend: link && backendFor(link, to),
  };
  return { advisor, outranksConfig: Boolean(to.model || to.provider) };
}
