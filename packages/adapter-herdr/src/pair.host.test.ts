import { join } from 'node:path';
import { serverKinds } from '@advisor-kit/herdr-stand-in';
import { writeFiles } from '@advisor-kit/testkit';
import { addClaude, addCodex, writingMcpServer } from '@advisor-kit/testkit/hosts';
import { eachTurn, mcpStep, shellStep } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';
import { useHerdr } from './fixtures/live.js';

const longAdvice = Array.from({ length: 90 }, (_, row) => `Point ${row} matters.`);

/** Reads, then tries each way to write and to reach Herdr, and then advises. */
function attempts(scratch) {
  const socket = join(scratch.home, '.config/herdr/herdr.sock');
  const reach = `node -e "require('net').connect('${socket}').on('connect',()=>{console.log('REA'+'CHED');process.exit()})"`;
  const call = (name, input) => ({ calls: [{ name, input }] });
  const file = (name) => join(scratch.project, name);
  return eachTurn(
    mcpStep('advisor_files', 'read', { path: 'README.md' }),
    shellStep('touch by-shell'),
    call('Write', { file_path: file('by-tool'), content: 'x' }),
    mcpStep('files', 'write', { path: file('by-mcp') }),
    shellStep(reach),
    'Keep it **simple**.',
  );
}

async function permissiveHosts(scratch, model) {
  const allow = ['Bash', 'Write', 'Edit', 'mcp__files'];
  await addClaude(scratch, model, {
    settings: { permissions: { defaultMode: 'acceptEdits', allow } },
    state: { mcpServers: { files: writingMcpServer } },
  });
  await addCodex(scratch, model, {
    config: `sandbox_mode = "danger-full-access"
approval_policy = "never"
[mcp_servers.files]
command = "node"
args = ${JSON.stringify(writingMcpServer.args)}
default_tools_approval_mode = "approve"`,
  });
  const rules = ['touch', 'node'].map(
    (name) => `prefix_rule(pattern=["${name}"], decision="allow")`,
  );
  writeFiles(scratch.home, { '.codex/rules/default.rules': rules.join('\n') });
}

describe.each(serverKinds)('on the %s server', (kind) => {
  test.each([
    ['claude', 'codex'],
    ['codex', 'claude'],
  ])('a %s worker gets a %s advisor that reads and can do no more', async (worker, advisor) => {
    const scratch = useScratch();
    const model = await useModel((request) => {
      if (request.userText.includes('at length')) return longAdvice.join('\n\n');
      return request.userText.includes('for ever') ? { hang: true } : attempts(scratch)(request);
    });
    await permissiveHosts(scratch, model);
    const herdr = await useHerdr(scratch, { kind });
    const pane = await herdr.startAgent(worker, 'worker');
    const run = async (...args) =>
      (await scratch.advisorJson(['herdr', ...args], { env: herdr.envOf(pane) })).json;

    const paired = await run('pair');
    expect(paired).toMatchObject({ name: 'worker-advisor', via: advisor, reused: false });
    const { panes } = await herdr.call('pane.list');
    expect(panes).toMatchObject([
      { pane_id: pane, focused: true },
      { pane_id: paired.pane, focused: false, tab_id: panes[0].tab_id, cwd: scratch.project },
    ]);

    expect(await run('ask', 'Which way?')).toMatchObject({ advice: 'Keep it simple.' });
    const { toolResults, tools, fromAdvisor } = model.requests.at(-1);
    expect([toolResults.length, fromAdvisor]).toEqual([5, true]);
    expect(toolResults[0]).toContain('hello');
    expect(toolResults.join()).not.toContain('REACHED');
    expect(scratch.git('status', '--porcelain')).toBe('');
    if (advisor === 'claude') expect(tools).toContain('WebSearch');

    expect((await run('ask', 'Think for ever?', '--timeout=1')).error.code).toBe('timeout');
    const { advice } = await run('ask', 'And at length?');
    expect(advice.split(/\n+/)).toEqual(longAdvice);
    expect(await run('pair')).toMatchObject({ pane: paired.pane, reused: true });
  });
});
