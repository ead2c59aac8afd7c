import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { advisorBin, processesIn, waitFor, writeFiles } from '@advisor-kit/testkit';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';

async function connect(script = () => 'Expire the cache.') {
  const scratch = useScratch({ 'plan.md': 'Cache the tokens.\n' });
  const model = await useModel(script);
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}\n`);
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } });
  client.setRequestHandler('roots/list', () => ({
    roots: [{ uri: pathToFileURL(scratch.project).href }],
  }));
  const server = {
    command: process.execPath,
    args: [advisorBin, 'mcp'],
    env: scratch.env,
    cwd: scratch.root,
  };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  const consult = async (input, options = {}) => {
    const call = { name: 'consult', arguments: { question: 'Sound?', ...input } };
    const { content, isError } = await client.callTool(call, options);
    return { text: content[0].text, isError };
  };
  return { scratch, model, client, consult };
}

test("consult reads files from the client's root, and passes warnings on", async () => {
  const { scratch, model, consult } = await connect();
  scratch.write({ '.advisor.yaml': 'web: true\n' });
  const { text, isError } = await consult({ file: 'plan.md', 'worker-model': 'x', task: null });
  expect(isError).toBe(false);
  expect(text).toMatch(/^\[advisor\].*Expire the cache\..*Tell the user: .*web is ignored/s);
  expect(model.requests[0].allText).toContain('Cache the tokens.');
});

test('a call cannot widen anything, leave the workspace or slip in an unknown argument', async () => {
  const { scratch, model, client, consult } = await connect();
  writeFiles(scratch.root, { 'outside.md': 'private' });
  symlinkSync('../outside.md', join(scratch.project, 'link.md'));
  const { tools } = await client.listTools();
  expect(JSON.stringify(tools)).not.toContain('"baseUrl"');
  expect(tools.map(({ name }) => name)).not.toContain('install');
  for (const [input, code] of [
    [{ baseUrl: model.baseUrl }, 'user_only'],
    [{ file: ['../outside.md'] }, 'outside_workspace'],
    [{ file: ['link.md'] }, 'outside_workspace'],
    [{ files: ['plan.md'] }, 'has no argument files'],
    [{ question: 7 }, 'bad_input'],
  ]) {
    expect(await consult(input)).toEqual({ isError: true, text: expect.stringContaining(code) });
  }
  expect(model.requests).toEqual([]);
});

test('cancelling a call ends it, and the server goes on', async () => {
  const { scratch, model, consult } = await connect(({ userText }) =>
    userText.includes('Slow?') ? { hang: true } : 'Quick.',
  );
  const cancel = new AbortController();
  const slow = consult({ question: 'Slow?', task: 'login' }, { signal: cancel.signal });
  await waitFor(() => model.requests.length === 1);
  cancel.abort();
  await expect(slow).rejects.toThrow();
  // The task's lock is free only once the first call has ended.
  expect((await consult({ task: 'login' })).text).toContain('Quick.');
  expect((await scratch.advisor(['log'])).stdout).toMatch(/cancel/i);
});

test('the end of its input ends the server and a running advisor', async () => {
  const scratch = useScratch();
  writeFiles(scratch.bin, { claude: '#!/bin/sh\ntouch started\nexec sleep 600\n' });
  await scratch.run('chmod', ['+x', join(scratch.bin, 'claude')]);
  const options = { env: scratch.env, extendEnv: false, cwd: scratch.project };
  const server = execa(process.execPath, [advisorBin, 'mcp'], options);
  const send = (message) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'test', version: '1' };
  send({
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
  });
  send({
    id: 2,
    method: 'tools/call',
    params: { name: 'consult', arguments: { question: 'Q', via: 'claude' } },
  });
  await waitFor(() => scratch.git('status', '--porcelain').includes('started'));

  server.stdin.end();

  expect((await server).exitCode).toBe(0);
  await waitFor(() => processesIn(scratch).length === 0);
});

test('consult reports progress, and tells a worker to wait for it', async () => {
  const { client, consult } = await connect();
  const steps = [];
  await consult({}, { onprogress: ({ message }) => steps.push(message) });
  expect(steps).toContain('Asking scripted through api');
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'consult').description).toMatch(/background, wait/);
});
