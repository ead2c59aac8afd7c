// `advisor ui` serves the page on loopback. Whoever has its token acts as the user, and a run's
// worker can reach loopback too. So the token is never in an argument or an environment, which any
// process can read.
import { spawn } from 'node:child_process';
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { badInput, describeError, messageOf, stoppedByRule } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import { act } from '@advisor-kit/runtime/page/actions';
import { readView, shell, stampOfView, type Wanted } from '@advisor-kit/runtime/page/live';
import { policy } from '@advisor-kit/runtime/page/markup';
import { explain } from '@advisor-kit/runtime/system/explain';
import { digest, writePrivateFile } from '@advisor-kit/runtime/system/files';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import * as z from 'zod';

const pollMs = 20;
/** Clocks and git's branches change without a write of the kit's. */
const refreshMs = 5000;
const maxBodyBytes = 200_000;

const headers = {
  'content-security-policy': `${policy}; script-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'`,
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

interface Reply {
  status?: number;
  type?: string;
  body: string;
}

const refusal = (status: number, error: string): Reply => ({
  status,
  body: JSON.stringify({ error }),
});
const isSame = (a: string, b: string) =>
  timingSafeEqual(Buffer.from(digest(a)), Buffer.from(digest(b)));

function createHandler(kit: Kit, token: string, script: string) {
  const diffs: Wanted['diffs'] = new Map();
  const reader = { ...kit, decoded: new Map() };

  async function view(query: URLSearchParams, response: ServerResponse) {
    const run = query.get('run') ?? undefined;
    const end = performance.now() + refreshMs;
    while (query.get('after') === (await stampOfView(kit, run)) && performance.now() < end) {
      await sleep(pollMs);
      if (response.closed) return {};
    }
    const open = query.get('open')?.split(',') ?? [];
    return readView(reader, { run, open, diffs, reviews: query.has('reviews') });
  }

  return async (request: IncomingMessage, response: ServerResponse): Promise<Reply> => {
    const { host = '', origin = `http://${host}`, authorization = '' } = request.headers;
    // Another site may point a name of its own at loopback. The port may be a forwarded one.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) || origin !== `http://${host}`)
      return refusal(403, 'This page answers only to itself, at 127.0.0.1 or localhost.');
    const { pathname, searchParams } = new URL(request.url ?? '', origin);
    const route = `${request.method} ${pathname}`;
    if (route === 'GET /') return { type: 'text/html', body: shell };
    if (route === 'GET /page.js') return { type: 'text/javascript', body: script };
    if (!isSame(authorization, `Bearer ${token}`))
      return refusal(
        401,
        'This page needs its token. Open the whole address that “advisor ui” printed.',
      );
    if (route === 'GET /view') return { body: JSON.stringify(await view(searchParams, response)) };
    if (route !== 'POST /act') return refusal(404, 'There is no such page.');
    if (!(Number(request.headers['content-length']) <= maxBodyBytes))
      return refusal(413, 'That is too long to send.');
    const asked: unknown = await text(request)
      .then(JSON.parse)
      .catch(() => undefined);
    return { body: JSON.stringify(await act(kit, asked)) };
  };
}

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    const remedy = 'Name another, or leave out --port to get a free one.';
    throw badInput('bad_port', `Port ${port} cannot be used: ${messageOf(error)}.`, remedy);
  });
  return (server.address() as AddressInfo).port;
}

function openBrowser(kit: Kit, file: string): void {
  const program = process.platform === 'darwin' ? 'open' : 'xdg-open';
  const unopened = () => kit.warn('No browser could be opened. Paste the address into one.');
  spawn(program, [file], { env: kit.env, stdio: 'ignore', detached: true })
    .on('error', unopened)
    .on('exit', (code) => code && unopened())
    .unref();
}

async function serve({ port = 0, noOpen }: { port?: number; noOpen?: boolean }, kit: Kit) {
  if (kit.caller === 'agent') {
    throw stoppedByRule(
      'user_only',
      'The page acts as the user, so only the user may open it, and this call comes from an agent.',
      'Ask the user to run `advisor ui` in their own terminal. `advisor report` tells the same.',
    );
  }
  const token = randomBytes(24).toString('base64url');
  const script = readFileSync(createRequire(import.meta.filename).resolve('#page-script'), 'utf8');
  const handle = createHandler(kit, token, script);
  const server = createServer(async (request, response) => {
    const {
      status = 200,
      type = 'application/json',
      body,
    } = await handle(request, response).catch((error: unknown) =>
      refusal(400, describeError(explain(error, kit))),
    );
    response.writeHead(status, { ...headers, 'content-type': `${type}; charset=utf-8` }).end(body);
  });
  const bound = await listen(server, port);
  const url = `http://127.0.0.1:${bound}/#token=${token}`;
  // A browser is given this file in place of the address. The sandbox hides the kit's home.
  const file = join(kit.home, 'ui', `open-${bound}.html`);
  if (!noOpen) {
    await writePrivateFile(
      file,
      `<!doctype html><meta http-equiv="refresh" content="0;url=${url}">`,
    );
    openBrowser(kit, file);
  }
  // The server keeps the process alive after the command has printed its result.
  const close = () => {
    server.close().closeAllConnections();
    rmSync(file, { force: true });
  };
  if (kit.signal.aborted) close();
  kit.signal.addEventListener('abort', close);
  // A click on a plain address would make it a program's argument, so the link leads to the file.
  const isLink = process.stdout.isTTY && !noOpen;
  const shown = isLink ? `\x1b]8;;${pathToFileURL(file)}\x1b\\${url}\x1b]8;;\x1b\\` : url;
  if (!kit.json) process.stdout.write(`The page is at ${shown}\n`);
  return { url, port: bound };
}

export const operations = [
  defineOperation({
    command: 'ui',
    summary: 'Serve a live page of your runs and reviews, on this machine only',
    input: z.object({
      port: z.int().min(0).max(65_535).optional().describe('by default a free one'),
      noOpen: z.boolean().optional().describe('only print the address'),
    }),
    run: serve,
    render: () => 'Ctrl-C closes it. Runs go on without it.',
  }),
];
