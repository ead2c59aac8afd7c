import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeError, oneLine, plainText } from '@advisor-kit/core';
import { describeNotesByState } from '@advisor-kit/core/notes';
import type { Kit } from '@advisor-kit/runtime';
import { forgetOldConversations } from '@advisor-kit/runtime/review/control';
import { conversationStatus } from '@advisor-kit/runtime/review/status';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import * as z from 'zod';
import { consultTool, runSlashCommand } from './commands.js';
import { createConversations } from './conversations.js';
import { host } from './paths.js';
import { createLink, type Incoming, incoming, protocolVersion } from './protocol.js';

/** One line from the plugin may carry a whole transcript. */
const maxLineLength = 100_000_000;

/** When Hermes exits, a running review gets this long. The plugin waits less than a second in all. */
const closingGraceMs = 500;

/** How often an offered message is compared with the store, which other processes also change. */
const recheckMs = 2000;

const unfinished =
  'Not reviewed: Hermes is closing. The review goes on if you resume this conversation.';

/** Serves one Hermes process, until it says so or its end of the pipe closes. */
export async function serve(outer: Kit, input: Readable, output: Writable): Promise<void> {
  const closing = new AbortController();
  const kit = { ...outer, signal: AbortSignal.any([outer.signal, closing.signal]) };
  const link = createLink(output);
  const conversations = createConversations(kit, link);

  /** With no next turn, the user gets the notes that the agent would have had. */
  async function finish({ id, session }: Incoming<'finish'>, asker: Kit): Promise<string> {
    const seconds = (await loadSettings(asker))['review.timeoutSeconds'] * 2;
    link.send({ type: 'patience', id, seconds });
    await conversations.settled();
    const notes = (await conversationStatus(asker, { host, session: session ?? '' }))?.notes ?? [];
    return describeNotesByState(notes.filter(({ state }) => state === 'pending'));
  }

  async function replyTo(asked: Incoming<'command' | 'consult' | 'finish'>): Promise<string> {
    await conversations.caughtUp();
    const asker = conversations.kitFor(asked);
    if (asked.type === 'finish') return finish(asked, asker);
    if (asked.type === 'consult') return consultTool({ ...asked, kit: asker, link });
    return runSlashCommand({ ...asked, kit: asker, link });
  }

  async function answer(asked: Incoming<'command' | 'consult' | 'finish'>): Promise<void> {
    const text = await replyTo(asked).catch(describeError);
    await conversations.renewOffers();
    link.send({ type: 'reply', id: asked.id, text: plainText(text) });
    conversations.refresh(asked.session);
  }

  function receive(line: string, onClose: () => void): void {
    try {
      if (line.length > maxLineLength) throw new Error('it is too large');
      const message = incoming.parse(JSON.parse(line));
      if (message.type === 'close') onClose();
      else if (message.type === 'answer') link.answered(message);
      else if (message.type === 'tool' || message.type === 'approval')
        void conversations.watch(message);
      else if (!('event' in message)) void answer(message);
      else void conversations.handle(message);
    } catch (error) {
      const cause = oneLine(describeError(error), 200);
      conversations.tell(null, `A message from the plugin was skipped: ${cause}`);
    }
  }

  link.send({ type: 'hello', protocol: protocolVersion });
  forgetOldConversations(kit).catch((error) => conversations.tell(null, describeError(error)));
  const recheck = setInterval(conversations.refresh, recheckMs);
  // Lines are still read after `close`, since a model's answer may arrive within the grace.
  const lines = createInterface({ input, signal: outer.signal });
  await new Promise<void>((resolve) => {
    lines.on('line', (line) => receive(line, resolve)).on('close', resolve);
  });

  clearInterval(recheck);
  await conversations.caughtUp();
  await conversations.closeAll();
  const grace = sleep(closingGraceMs, undefined, { ref: false });
  await Promise.race([conversations.settled(), grace]);
  for (const session of conversations.underReview()) conversations.tell(session, unfinished);
  closing.abort();
  await conversations.settled();
  input.destroy();
}

export const operations = [
  defineOperation({
    command: 'hermes serve',
    summary: 'Answer the Hermes plugin on standard input and output',
    internal: true,
    input: z.object({}),
    async run(_, kit) {
      await serve(kit, process.stdin, process.stdout);
      return {};
    },
    render: () => '',
  }),
];
