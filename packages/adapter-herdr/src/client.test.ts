import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createKit } from '@advisor-kit/runtime';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createClient, socketTransport } from './client.js';
import { connect } from './connect.js';
import { sessionOf, socketPath } from './conventions.js';
import { createWorld } from './fixtures/world.js';

async function clientOf(serve) {
  const path = join(useScratch().root, 'herdr.sock');
  const server = createServer((socket) => socket.once('data', () => serve(socket)));
  await once(server.listen(path), 'listening');
  onTestFinished(() => void server.close());
  return createClient(socketTransport(path));
}

test('a reply may come in pieces, and hold fields and states from a newer Herdr', async () => {
  const ids = { pane_id: 'p', terminal_id: 't', workspace_id: 'w', tab_id: 'b' };
  const agent = { ...ids, name: 'é', agent_status: 'dreaming', cwd: null, completion_seq: 4 };
  const bytes = Buffer.from(`${JSON.stringify({ id: 'k1', result: { agent, more: 1 } })}\n`);
  const cut = bytes.indexOf('é') + 1;
  const client = await clientOf((socket) =>
    socket.write(bytes.subarray(0, cut), () => setImmediate(() => socket.end(bytes.subarray(cut)))),
  );
  expect(await client.agent('p')).toMatchObject({ name: 'é', agent_status: 'unknown' });
});

test.each([
  ['', 'herdr_no_reply'],
  ['<html>\n', 'herdr_no_reply'],
  ['{"result":{}}\n', 'herdr_bad_reply'],
  ['{"id":"","error":{"code":"invalid_request"}}\n', 'herdr_invalid_request'],
])('the reply %j is the error %s', async (reply, code) => {
  const client = await clientOf((socket) => socket.end(reply));
  await expect(client.agents()).rejects.toMatchObject({ code });
});

test('a server that never answers is given up on', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const close = vi.fn();
  const outcome = createClient(() => close)
    .ping()
    .catch(({ code }) => code);
  await vi.advanceTimersByTimeAsync(10_000);
  expect([await outcome, close.mock.calls.length]).toEqual(['herdr_no_reply', 1]);
});

test.each([
  ['0.8.1', false],
  ['0.7.9', false],
  ['0.8.2-preview.1', true],
  ['0.10.0', true],
  ['1.0.0', true],
])('Herdr %s is accepted: %s', async (version, accepted) => {
  const { kit, server, connection } = await createWorld();
  server.quirks.version = version;
  const outcome = await connect(kit, connection).catch(({ code }) => code);
  expect(outcome === 'unsupported_herdr').toBe(!accepted);
});

test('a sandboxed shell is pointed to the tools', async () => {
  const env = { ...useScratch().env, CODEX_SANDBOX_NETWORK_DISABLED: '1' };
  await expect(connect(createKit({ env }))).rejects.toMatchObject({ code: 'sandboxed' });
});

test.each([
  [{}, undefined, '/h/.config/herdr/herdr.sock', 'default'],
  [{ XDG_CONFIG_HOME: '/x', HERDR_SESSION: 'a' }, undefined, '/x/herdr/sessions/a/herdr.sock', 'a'],
  [{ HERDR_SOCKET_PATH: '/s', HERDR_SESSION: 'a' }, undefined, '/s', 'default'],
  [{ HERDR_SOCKET_PATH: '/s' }, 'default', '/s', 'default'],
  [{ HERDR_SOCKET_PATH: '/s' }, 'b', '/h/.config/herdr/sessions/b/herdr.sock', 'b'],
])('%j and session %s lead to %s', (env, session, path, name) => {
  expect([socketPath({ HOME: '/h', ...env }, session), sessionOf(path)]).toEqual([path, name]);
});

test('a replayed release is only a hint, and a restart ends the watch', async () => {
  const { herdr, agent, pane, target, server, clock } = await createWorld();
  agent.set({ status: { state: 'absent' } });
  agent.set({ status: undefined });
  const onEvent = vi.fn();
  const watch = herdr.client.watch(pane.id, onEvent);
  await clock.sleep(1);
  expect(onEvent.mock.calls.length).toBeGreaterThan(1);
  expect((await target.look()).screen.ready).toBe(true);
  expect(watch.isOpen()).toBe(true);
  server.restart();
  expect(watch.isOpen()).toBe(false);
});
