// One POST, through the proxy that the environment names. This is not left to `fetch`, which takes
// longer to load and to compile its parser than all the rest of a small call.
import type { IncomingMessage } from 'node:http';
import type { Env, Kit } from '../system/kit.js';

export const tooLarge = 'REPLY_TOO_LARGE';

/** An entry of NO_PROXY is `*`, or a host with its subdomains, at any port unless it names one. */
function isExempt(url: URL, list: string): boolean {
  const address = `.${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
  return list
    .toLowerCase()
    .split(/[,\s]+/)
    .map((entry) => entry.replace(/^\*?\./, '').replace(/^::1$/, '[::1]'))
    .some(
      (it) => it === '*' || [address, `.${url.hostname}`].some((own) => own.endsWith(`.${it}`)),
    );
}

async function agentFor(env: Env, url: URL, signal: AbortSignal) {
  const variable = (name: string) => env[name] ?? env[name.toUpperCase()];
  const isSecure = url.protocol === 'https:';
  const named = (isSecure && variable('https_proxy')) || variable('http_proxy');
  // A proxy cannot reach a model that runs on this machine.
  const exempt = variable('no_proxy') ?? (isSecure ? '' : 'localhost,127.0.0.1,[::1]');
  if (!named || isExempt(url, exempt)) return false;
  const proxy = named.replace(/^(?!\w+:\/\/)/, 'http://');
  const { HttpProxyAgent, HttpsProxyAgent } = await import('./proxy-agents.js');
  return isSecure ? new HttpsProxyAgent(proxy, { signal }) : new HttpProxyAgent(proxy, { signal });
}

/** Never retries, follows no redirect, and has no deadline but `signal`. */
export async function postText(
  { env, signal }: Pick<Kit, 'env' | 'signal'>,
  url: URL,
  { headers, body, maxBytes }: { headers: Record<string, string>; body: string; maxBytes: number },
) {
  const { request } = await (url.protocol === 'https:'
    ? import('node:https')
    : import('node:http'));
  const options = { method: 'POST', headers, signal, agent: await agentFor(env, url, signal) };
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, options, resolve)
      .on('error', reject)
      // A model may think in silence for minutes, and a router drops a connection that looks idle.
      .on('socket', (socket) => socket.setKeepAlive(true, 60_000))
      .end(body);
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply) {
    size += chunk.length;
    if (size > maxBytes) throw Object.assign(new Error(tooLarge), { code: tooLarge });
    chunks.push(chunk);
  }
  return {
    status: reply.statusCode ?? 0,
    headers: { get: (name: string) => reply.headers[name]?.toString() ?? null },
    body: new TextDecoder().decode(Buffer.concat(chunks)),
  };
}
