// Between `callAdvisor` and every backend: what comes out is a whole answer or a named failure.
import { setTimeout as delay } from 'node:timers/promises';
import { addUsage, totalTokens, type Usage } from '@advisor-kit/core';
import {
  type Cause,
  cutPrompt,
  describeFailure,
  type Failure,
  failureRules,
  type OptionalPart,
  refusedPart,
} from '@advisor-kit/core/failures';
import { backendIds } from '@advisor-kit/core/models';
import { withoutThinking } from '@advisor-kit/core/reply';
import type { Kit } from '../platform/kit.js';
import type { Backend, BackendRequest, BackendResult } from './backends/backend.js';
import { recordRefusals, refusedParts } from './track-record.js';

interface Route {
  via: string;
  model: string;
  baseUrl?: string;
  /** A host's own route, which takes a prompt and nothing else. */
  backend?: Backend;
}

function partsSent({ via, backend }: Route, request: BackendRequest): OptionalPart[] {
  const parts: (OptionalPart | false | undefined)[] = [!backend && request.schema && 'schema'];
  if (via === 'api') {
    parts.push(
      request.tools === 'read' && 'tools',
      'stream_options',
      'stream',
      'max_tokens',
      'max_completion_tokens',
    );
  }
  return parts.filter((part): part is OptionalPart => !!part && !request.without?.includes(part));
}

const leavingOut = (request: BackendRequest, without: OptionalPart[]): BackendRequest => ({
  ...request,
  without,
  ...(without.includes('schema') && { schema: undefined }),
  ...(without.includes('tools') && { tools: 'none' }),
});

/** How long a provider has asked the caller to wait, if that is short enough to do. */
function shortWait({ code, resetsAt }: Failure, now: Date, leftMs: number): number | undefined {
  if (code !== 'rate_limited' || !resetsAt) return undefined;
  const waitMs = Math.max(0, Date.parse(resetsAt) - now.getTime());
  return waitMs <= failureRules.shortWaitSeconds * 1000 && waitMs < leftMs ? waitMs : undefined;
}

/** Under one deadline, asks again without each part that is refused, and once after a short wait. */
async function askUntilTaken(
  kit: Kit,
  route: Route,
  backend: Backend,
  whole: BackendRequest,
): Promise<BackendResult> {
  const deadline = performance.now() + whole.timeoutMs;
  const leftMs = () => Math.ceil(deadline - performance.now());
  const known = await refusedParts(kit, route);
  const learned: OptionalPart[] = [];
  let request = leavingOut(whole, known);
  let spent: Usage | undefined;
  let hasWaited = false;
  for (;;) {
    const result = await backend(kit, request);
    const usage = spent ? addUsage(spent, result.usage) : result.usage;
    // Only an answer shows that the part was to blame.
    if (result.ok && learned.length > 0) await recordRefusals(kit, route, learned);
    if (result.ok || leftMs() <= 0) return { ...result, usage };

    const part = refusedPart(result.failure, partsSent(route, request));
    const waitMs = hasWaited ? undefined : shortWait(result.failure, kit.now(), leftMs());
    if (part) {
      learned.push(part);
    } else if (waitMs !== undefined) {
      hasWaited = true;
      kit.progress('Waiting for the rate limit to lift');
      await delay(waitMs, undefined, { signal: kit.signal }).catch(() => {});
    } else {
      return { ...result, usage };
    }
    if (totalTokens(usage) > 0) spent = usage;
    request = { ...leavingOut(whole, [...known, ...learned]), timeoutMs: Math.max(1, leftMs()) };
  }
}

export async function wholeAnswer(
  kit: Kit,
  route: Route,
  backend: Backend,
  request: BackendRequest,
): Promise<BackendResult> {
  const result = await askUntilTaken(kit, route, backend, request);
  if (!result.ok) return result;
  const { text, unfinished } = withoutThinking(result.text);
  const causes: (Cause | false | undefined)[] = [
    cutPrompt(`${request.brief} ${request.prompt}`, result.usage),
    unfinished && { code: 'cut_reply', detail: 'it was still thinking' },
    !text && { code: 'empty_reply' },
  ];
  const cause = causes.find((it) => it);
  if (!cause) return { ...result, text };
  const via = backendIds.find((id) => id === route.via) ?? { name: route.model };
  return { ok: false, usage: result.usage, failure: describeFailure(via, cause) };
}
