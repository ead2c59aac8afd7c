import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Undefined when it is larger than `maxBytes`. */
  body: string | undefined;
}

interface PostOptions {
  headers: Record<string, string>;
  signal: AbortSignal;
  maxBytes: number;
}

async function readBody(reply: IncomingMessage, maxBytes: number): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of reply) {
    bytes += chunk.length;
    if (bytes > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/**
 * Never follows a redirect. It avoids `fetch`, which is slow to load and gives up on a model that
 * thinks for five minutes.
 */
export async function postJson(url: URL, json: unknown, options: PostOptions): Promise<HttpReply> {
  const { request } = await (url.protocol === 'https:'
    ? import('node:https')
    : import('node:http'));
  const headers = { 'content-type': 'application/json', ...options.headers };
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: 'POST', headers, signal: options.signal, agent: false }, resolve)
      .on('error', reject)
      .end(JSON.stringify(json));
  });
  const body = await readBody(reply, options.maxBytes);
  return { status: reply.statusCode ?? 0, headers: reply.headers, body };
}
