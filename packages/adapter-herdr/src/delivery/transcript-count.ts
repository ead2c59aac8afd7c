import type { Env } from '@advisor-kit/runtime';
import {
  findTranscript,
  readLastTurn,
  type TranscriptHost,
} from '@advisor-kit/runtime/transcripts';
import type { TrackedAgent } from '../client/tracking.js';
import { lettersOf } from './proof.js';
import type { Message } from './types.js';

const hosts: Record<string, TranscriptHost> = { claude: 'claude-code', codex: 'codex' };

/**
 * Counts 1 while the text is the transcript's latest prompt. Herdr can have another pane's
 * conversation on record, so use this only for text that names its receiver.
 */
export function transcriptCounter(
  env: Env,
  target: TrackedAgent,
  text: string,
): Message['countInTranscript'] {
  const host = hosts[target.identity.kind];
  const { conversation } = target.identity;
  if (!host || !conversation) return undefined;
  let path: string | undefined;
  return async () => {
    path ??= await findTranscript(env, host, conversation);
    // The screen can still give proof when the file cannot be read.
    const last = path ? await readLastTurn(host, path).catch(() => null) : undefined;
    if (last === null) return undefined;
    return lettersOf(last?.turn.prompt ?? '').includes(lettersOf(text)) ? 1 : 0;
  };
}
