import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { readRequest } from './read-request.js';
import { errorReply, replyTo, usageLimitReply } from './replies.js';
import type { Json, ModelRequest, Protocol, Script, Step } from './script.js';

export interface ScriptedModel {
  /** The server's origin, as Claude Code wants it. */
  url: string;
  /** With `/v1`, as OpenAI clients want it. */
  baseUrl: string;
  /** Main-loop requests, in order of arrival. */
  requests: ModelRequest[];
  sideRequests: ModelRequest[];
  /** Everything else that was asked, as `GET /path`. */
  probes: string[];
  /** Both scripts may be replaced at any time. */
  script: Script;
  sideScript: Script;
  close(): Promise<void>;
}

const protocols: [string, Protocol][] = [
  ['/messages', 'messages'],
  ['/responses', 'responses'],
  ['/chat/completions', 'chat'],
  [':generateContent', 'gemini'],
  [':streamGenerateContent', 'gemini'],
];

const quietSides: Script = ({ side }) => {
  // Claude Code reminds a model that gave plain text for a schema. The earlier text then stands.
  if (side === 'reminder') return { text: 'As above.', usage: { input: 0, output: 0 } };
  return side === 'title' ? '{"title":"Scripted run"}' : '';
};

function sendJson(out: ServerResponse, reply: { status: number; headers?: object; body: Json }) {
  out.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
  out.end(JSON.stringify(reply.body));
}

function answerProbe(path: string, out: ServerResponse): void {
  const models = [{ id: 'scripted', object: 'model', context_length: 131_072 }];
  if (path.endsWith('/count_tokens')) sendJson(out, { status: 200, body: { input_tokens: 100 } });
  else if (path === '/v1/models') sendJson(out, { status: 200, body: { data: models } });
  else sendJson(out, errorReply({ status: 404 }));
}

const frame = (event: Json) =>
  `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;

function play(request: ModelRequest, step: Step, out: ServerResponse): void {
  if (step.hang) return;
  const refusal = step.usageLimit
    ? usageLimitReply(request.protocol, step.usageLimit.resetsAt)
    : step.error && errorReply(step.error);
  if (refusal) {
    sendJson(out, refusal);
    return;
  }
  const { whole, events } = replyTo(request, step);
  const stream = request.body.stream ?? request.path.includes(':streamGenerateContent');
  const end = request.protocol === 'chat' ? ['data: [DONE]\n\n'] : [];
  const parts = stream ? [...events.map(frame), ...end] : [JSON.stringify(whole)];
  out.writeHead(200, { 'content-type': stream ? 'text/event-stream' : 'application/json' });
  if (step.drop) out.write(stream ? parts[0] : '{"id":', () => out.destroy());
  else out.end(parts.join(''));
}

/** Serves Anthropic Messages, OpenAI Responses, Chat Completions and Gemini on loopback. */
export async function startModel(script: Script = () => 'OK'): Promise<ScriptedModel> {
  async function handle(http: IncomingMessage, out: ServerResponse): Promise<void> {
    const raw = await buffer(http);
    const path = http.url?.split('?')[0] ?? '';
    const protocol = protocols.find(([ending]) => path.endsWith(ending))?.[1];
    if (http.method !== 'POST' || !protocol) {
      model.probes.push(`${http.method} ${path}`);
      return answerProbe(path, out);
    }
    const request = readRequest(protocol, http, raw);
    (request.side ? model.sideRequests : model.requests).push(request);
    const answer = await (request.side ? model.sideScript : model.script)(request);
    const step = typeof answer === 'string' ? { text: answer } : answer;
    if (step.delayMs) await delay(step.delayMs, undefined, { ref: false });
    play(request, step, out);
  }

  const server = createServer((http, out) => {
    handle(http, out).catch((error) => {
      if (http.readableAborted) return;
      console.error('The scripted model failed:', error);
      sendJson(out, errorReply({ status: 400, message: `The script failed: ${error}` }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const model: ScriptedModel = {
    url,
    baseUrl: `${url}/v1`,
    requests: [],
    sideRequests: [],
    probes: [],
    script,
    sideScript: quietSides,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
  return model;
}
