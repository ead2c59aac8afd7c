import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine, plainText } from '@advisor-kit/core';
import { hermesRules } from '@advisor-kit/core/hermes';
import { reviewRules } from '@advisor-kit/core/review';
import type { Kit } from '@advisor-kit/runtime';
import { forgetOldConversations } from '@advisor-kit/runtime/review';
import { createConversations, explain } from './conversations.js';
import { createLink, type Incoming, incoming } from './protocol.js';
import { runSlashCommand } from './slash-command.js';

const unfinished =
  'Not reviewed: Hermes is closing. The review goes on if you resume this conversation.';

function parse(line: string) {
  if (line.length > reviewRules.limits.transcriptBytes) throw new Error('it is too large');
  return incoming.parse(JSON.parse(line));
}

/** Serves one Hermes process, until it says so or its end of the pipe closes. */
export async function serve(outer: Kit, input: Readable, output: Writable): Promise<void> {
  const closing = new AbortController();
  const kit = { ...outer, signal: AbortSignal.any([outer.signal, closing.signal]) };
  const link = createLink(output);
  const conversations = createConversations(kit, link);

  async function answerCommand(command: Incoming<'command'>): Promise<void> {
    await conversations.caughtUp();
    const context = { ...command, kit: conversations.kitFor(command), link };
    const text = await runSlashCommand(context).catch(explain);
    await conversations.refresh(command.session);
    link.send({ type: 'reply', id: command.id, text: plainText(text) });
  }

  function receive(line: string, onClose: () => void): void {
    try {
      const message = parse(line);
      if (message.type === 'close') onClose();
      else if (message.type === 'answer') link.answered(message);
      else if (message.type === 'command') void answerCommand(message);
      else void conversations.handle(message);
    } catch (error) {
      const cause = oneLine(explain(error), 200);
      conversations.tell(null, `A message from the plugin was skipped: ${cause}`);
    }
  }

  link.send({ type: 'hello', protocol: hermesRules.protocol });
  forgetOldConversations(kit).catch((error) => conversations.tell(null, explain(error)));
  const recheck = setInterval(conversations.refresh, hermesRules.recheckMs);
  // Lines are still read after `close`, since a model's answer may arrive within the grace.
  const lines = createInterface({ input, signal: outer.signal });
  await new Promise<void>((resolve) => {
    lines.on('line', (line) => receive(line, resolve)).on('close', resolve);
  });

  clearInterval(recheck);
  await conversations.caughtUp();
  const grace = sleep(hermesRules.closingGraceMs, undefined, { ref: false });
  await Promise.race([conversations.reviewsEnded(), grace]);
  for (const session of conversations.underReview()) conversations.tell(session, unfinished);
  closing.abort();
  await conversations.reviewsEnded();
  input.destroy();
}
