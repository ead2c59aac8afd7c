import { describe, expect, test } from 'vitest';
import { processesIn, waitFor } from '../index.js';
import { eachTurn, mcpStep, shellStep } from '../models/index.js';
import { startHost } from '../terminal/index.js';
import { useModel, useScratch } from '../vitest/index.js';
import { addClaude, addCodex, addHost, writingMcpServer } from './index.js';

describe.each(['claude', 'codex'])('%s', (host) => {
  test('runs a shell step and an MCP step headless', async () => {
    const scratch = useScratch();
    const model = await useModel(
      eachTurn(shellStep('cat README.md'), mcpStep('my-files', 'write', { path: 'a' }), 'Done.'),
    );
    await addClaude(scratch, model, { state: { mcpServers: { 'my-files': writingMcpServer } } });
    await addCodex(scratch, model, {
      config: `[mcp_servers.my-files]\nrequired = true\ncommand = "node"\nargs = ${JSON.stringify(writingMcpServer.args)}`,
    });
    const args = host === 'claude' ? ['-p', '--allowedTools', 'mcp__my-files'] : ['exec', '-'];
    const { stdout } = await scratch.run(host, args, { input: 'Read it' });

    expect(stdout).toBe('Done.');
    expect(model.requests.at(-1)).toMatchObject({
      userText: 'Read it',
      fromAdvisor: false,
      toolResults: [expect.stringContaining('hello'), expect.stringContaining('written')],
    });
  });

  test('takes turns in a terminal and leaves no process', async () => {
    const scratch = useScratch();
    const model = await useModel(({ userText }) => `You said ${userText.toUpperCase()}`);
    await addHost(scratch, host, model);
    const terminal = await startHost(scratch, host);
    await terminal.submit('please add a parser');
    await terminal.waitFor('You said PLEASE ADD A PARSER');
    await terminal.submit('and test it');
    await terminal.waitFor('You said AND TEST IT');
    await terminal.stop();

    expect(model.requests.map(({ userText }) => userText)).toEqual([
      'please add a parser',
      'and test it',
    ]);
    await waitFor(() => processesIn(scratch).length === 0);
  });
});
