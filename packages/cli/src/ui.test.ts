import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { waitFor, writeFiles } from '@advisor-kit/testkit';
import { startUi } from '@advisor-kit/testkit/browser';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

test('answers only its own page, with the token, and refuses bad input', async () => {
  const scratch = useScratch();
  const { url, port } = await startUi(scratch);
  const authorization = `Bearer ${url.split('=')[1]}`;
  async function ask(path, headers, body) {
    const options = { host: '127.0.0.1', port, path, headers, method: body ? 'POST' : 'GET' };
    const [response] = await once(request({ ...options, agent: false }).end(body), 'response');
    return `${response.statusCode} ${await text(response)}`;
  }
  const stop = '{"kind": "stop", "run": "run-none"}';

  expect(await ask('/')).toMatch(/^200 .*Loading/s);
  expect(await ask('/view', { authorization })).toMatch(/^200 .*No run yet/);
  expect(await ask('/view')).toMatch(/^401/);
  expect(await ask('/act', { authorization: 'Bearer guess' }, stop)).toMatch(/^401/);
  expect(await ask('/view', { authorization, host: `other.test:${port}` })).toMatch(/^403/);
  for (const origin of ['http://other.test', `http://127.0.0.1:${port + 1}`, 'null'])
    expect(await ask('/act', { authorization, origin }, stop)).toMatch(/^403/);

  expect(await ask('/view?run=none', { authorization })).toMatch(/^400 .*No stored run/);
  expect(await ask('/act', { authorization }, stop)).toMatch(/^400 .*No run is called/);
  expect(await ask('/act', { authorization }, '{')).toMatch(/^400 .*Nothing was sent/);
  expect(await ask('/act', { authorization, 'content-length': 300_000 }, '{')).toMatch(/^413/);

  const refusal = async (...given) => (await scratch.advisorJson(...given)).json.error.code;
  expect(await refusal(['ui', '--no-open', '--port', `${port}`])).toBe('bad_port');
  expect(await refusal(['ui', '--no-open'], { env: { CLAUDECODE: '1' } })).toBe('user_only');
});

test("hands the browser a file in the kit's home, and never the token", async () => {
  const scratch = useScratch();
  const opener = '#!/bin/sh\n{ echo "$@"; env; } > "$HOME/part"; mv "$HOME/part" "$HOME/opened"\n';
  writeFiles(scratch.bin, { 'xdg-open': opener, open: opener });
  for (const name of ['xdg-open', 'open']) chmodSync(join(scratch.bin, name), 0o755);
  const { url, stop } = await startUi(scratch, []);
  await waitFor(() => existsSync(join(scratch.home, 'opened')));

  const given = readFileSync(join(scratch.home, 'opened'), 'utf8');
  const [file] = given.split('\n');
  expect(given).not.toContain(url.split('=')[1]);
  expect(file.startsWith(scratch.advisorHome)).toBe(true);
  expect(readFileSync(file, 'utf8')).toContain(url);
  await stop();
  expect(existsSync(file)).toBe(false);
});
