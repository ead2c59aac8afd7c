import { agentInPane } from '@advisor-kit/core/agents';
import type { Kit } from '@advisor-kit/runtime';
import { adapterOf } from '@advisor-kit/runtime/agents/adapter';
import { findTranscript, readLastTurn } from '@advisor-kit/runtime/agents/transcripts';
import type { Message } from './deliver.js';
import { lettersOf } from './proof.js';
import type { TrackedAgent } from './tracking.js';

/** How the agent in a pane keeps its conversations. Unknown unless its adapter is installed. */
export async function transcriptFormat(kit: Kit, kind: string) {
  const host = agentInPane(kind)?.host;
  return host === undefined ? undefined : (await adapterOf(kit, host))?.transcripts?.();
}

/**
 * Counts 1 while the text is the transcript's latest prompt. Herdr can have another pane's
 * conversation on record, so use this only for text that names its receiver.
 */
export async function transcriptCounter(
  kit: Kit,
  target: TrackedAgent,
  text: string,
): Promise<Message['countInTranscript']> {
  const format = await transcriptFormat(kit, target.identity.kind);
  const { conversation } = target.identity;
  if (!format || !conversation) return undefined;
  let path: string | undefined;
  return async () => {
    path ??= await findTranscript(kit.env, format, conversation);
    // The screen can still give proof when the file cannot be read.
    const last = path ? await readLastTurn(format, path).catch(() => null) : undefined;
    if (last === null) return undefined;
    return lettersOf(last?.turn.prompt ?? '').includes(lettersOf(text)) ? 1 : 0;
  };
}
