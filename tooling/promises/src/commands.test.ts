import { advisorBin } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished, test } from 'vitest';
import { expectPromisesKept } from './promised.js';

async function commandLines(scratch, words) {
  const { stdout } = await scratch.advisor([...words, '--help']);
  const [head, ...sections] = stdout.split(/\n(?!Options:|Arguments:)(?=[A-Z][\w ]+:\n)/);
  const commands = sections.filter((it) => !it.startsWith('Examples:')).join('\n');
  const name = ['advisor', ...words].join(' ');
  const options = head
    .replace(/\n {3,}/g, ' ')
    .matchAll(/^ {2}(?:-\w, )?(--[\w-]+)(?: <(.+?)>)?(.*)/gm);
  const flags = [...options].flatMap(([, flag, value, help]) => {
    const values = /\(choices: (.+?)\)/.exec(help)?.[1] ?? value;
    return values?.split(', ').map((it) => `${flag} ${it}`) ?? flag;
  });
  const lines = flags.map((flag) => `${name} ${flag}`);
  for (const [, word] of commands.matchAll(/^ {2}(?!help)([\w-]+)/gm)) {
    lines.push(...(await commandLines(scratch, [...words, word])));
  }
  return lines;
}

test('every command and flag is still there', async () => {
  expectPromisesKept('commands', await commandLines(useScratch(), []));
});

test('every MCP tool and argument is still there', async () => {
  const { env, project: cwd } = useScratch();
  const client = new Client({ name: 'promises', version: '0' });
  const args = [advisorBin, 'mcp'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd }));
  onTestFinished(() => client.close());
  const offered = (await client.listTools()).tools.flatMap(({ name, inputSchema }) => [
    name,
    ...Object.entries(inputSchema.properties).map(([key, { type }]) => `${name} ${key}: ${type}`),
  ]);
  expectPromisesKept('tools', offered);
});
