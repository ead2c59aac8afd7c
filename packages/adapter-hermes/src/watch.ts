// The watch in Hermes. A note goes to the plugin, which adds it to the turn's next tool result.
import { oneLine } from '@advisor-kit/core';
import { typeToolCall } from '@advisor-kit/core/agents';
import type { ToolCall } from '@advisor-kit/core/turn';
import type { Kit } from '@advisor-kit/runtime';
import { handle, lookAt, trailIn, type WorkerEvent } from '@advisor-kit/runtime/dispatch';
import { host, scopeOf } from './places.js';
import type { Incoming, Link } from './protocol.js';

const mostLooks = 3;

function callIn({ name, input, result, failed }: Incoming<'tool'>): ToolCall {
  // A result is JSON, in which the lines of a denied path could not be told apart.
  const lines = result.replaceAll('\\n', '\n');
  return {
    ...typeToolCall(host, name, input),
    name,
    input: JSON.stringify(input),
    result: lines,
    failed,
  };
}

function toEvent(message: Incoming<'tool' | 'approval'>): WorkerEvent {
  if (message.type === 'tool') return { type: 'tool_finished', call: callIn(message) };
  const call = { name: 'terminal', input: '', result: '' };
  if (!message.open) return { type: 'tool_requested', call };
  return {
    type: 'waiting_for_user',
    reason: 'The worker waits at a prompt to approve a command.',
    reviewScope: scopeOf(message.home),
  };
}

export function createWatch(link: Link) {
  let looks = 0;
  /** Ends when the event is stored. A look goes on beside the worker. */
  return async (kit: Kit, message: Incoming<'tool' | 'approval'>): Promise<void> => {
    const { session, home } = message;
    const conversation = { host, session };
    const sendNotes = (text = '') => link.send({ type: 'note', session, text });
    // The plugin takes a long silence for a hang.
    sendNotes();
    const event = toEvent(message);
    const { signals = [] } = await handle(kit, conversation, event, { driver: 'stdio' });
    if (event.type !== 'tool_finished' || signals.length === 0 || looks >= mostLooks) return;
    looks += 1;
    lookAt(kit, conversation, { signals, call: event.call }, scopeOf(home))
      .then(() => sendNotes(trailIn(kit, conversation).takeNotes()))
      .catch((error: unknown) => kit.warn(`The watch failed: ${oneLine(String(error), 200)}`))
      .finally(() => looks--);
  };
}
