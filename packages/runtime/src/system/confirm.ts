import { createInterface } from 'node:readline/promises';
import { plainText } from '@advisor-kit/core';
import type { Kit } from './kit.js';

export const canAsk = (kit: Kit): boolean =>
  !kit.json && Boolean(process.stdin.isTTY && process.stdout.isTTY);

/** Shows the text and asks. Anything but a yes is a no, the end of input included. */
export async function confirm(kit: Kit, text: string, question: string): Promise<boolean> {
  kit.progress('');
  process.stdout.write(`${plainText(text)}\n\n`);
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = terminal.question(`${question} [y/N] `, { signal: kit.signal });
  try {
    return /^y(es)?$/i.test((await Promise.race([answer.catch(() => ''), closed])).trim());
  } finally {
    terminal.close();
  }
}
