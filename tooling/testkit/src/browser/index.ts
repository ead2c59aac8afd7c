// The page of `advisor ui` in a real browser.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import type { Scratch } from '../scratch.js';

export type { Page } from 'playwright-core';

/** Debian's Chromium, or the program that `ADVISOR_KIT_BROWSER` names. */
export const launchBrowser = () =>
  chromium.launch({ executablePath: process.env.ADVISOR_KIT_BROWSER ?? '/usr/bin/chromium' });

/** Starts the built `advisor ui`, and returns once it has printed its address. */
export async function startUi(scratch: Scratch, args = ['--no-open']) {
  const server = scratch.advisor(['ui', '--json', ...args]);
  const [line] = await once(createInterface(server.stdout), 'line');
  const { url, port }: { url?: string; port: number } = JSON.parse(line);
  if (!url) throw new Error(`The page was not served: ${line}`);
  async function stop() {
    server.kill();
    return server;
  }
  return { url, port, stop };
}
