import { badInput, messageOf, oneLine } from '@advisor-kit/core';
import {
  chatRoles,
  isChatMessage,
  lastTurn,
  reviewRules,
  type TurnContent,
} from '@advisor-kit/core/review';
import type { Kit } from '../../platform/kit.js';
import { redact } from '../../platform/redaction/index.js';
import { readUserFile } from '../../platform/store/files.js';
import { resolveFileArgument } from '../../workspace/files.js';

/** One JSON value, or one on each line. The error is that of the whole text. */
function parseValues(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch (error) {
    const lines = text.split(/[\r\n]+/).filter((line) => line.trim());
    try {
      return lines.map((line) => JSON.parse(line));
    } catch {
      throw error;
    }
  }
}

const messagesOf = (value: unknown): unknown =>
  (value as { messages?: unknown } | null)?.messages ?? value;

/** The last turn of a list of Chat Completions messages, a request that holds one, or JSON Lines. */
export async function readTranscript(kit: Kit, given: string): Promise<TurnContent> {
  const path = await resolveFileArgument(kit, given);
  const text = (await readUserFile(path, reviewRules.limits.transcriptBytes)) ?? '';
  const refuse = (cause: string) =>
    badInput(
      'bad_transcript',
      `${oneLine(given, 200)} ${cause}.`,
      'Save the conversation as a JSON list of Chat Completions messages: [{"role": "user", "content": "…"}, {"role": "assistant", "content": "…"}]',
    );

  let messages: unknown[];
  try {
    messages = parseValues(text).flatMap(messagesOf);
  } catch (error) {
    throw refuse(`is not JSON: ${oneLine(await redact(kit, messageOf(error)), 200)}`);
  }
  if (!messages.every(isChatMessage)) {
    const item = messages.findIndex((message) => !isChatMessage(message)) + 1;
    throw refuse(
      `is not a list of messages: item ${item} has no "role" among ${chatRoles.join(', ')}`,
    );
  }
  const turn = lastTurn(messages);
  if (!turn) throw refuse('holds no assistant message, so there is no turn to review');
  return turn;
}
