import { serverKinds } from '@advisor-kit/herdr-stand-in';
import { waitFor } from '@advisor-kit/testkit';
import { addClaude, addCodex } from '@advisor-kit/testkit/hosts';
import { eachTurn, mcpStep, shellStep } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { useHerdr } from './fixtures/live.js';

const tools = `[mcp_servers.advisor-kit]
command = "advisor"
args = ["mcp", "--host", "codex"]
required = true
default_tools_approval_mode = "approve"`;

const handOver = eachTurn(
  shellStep("advisor herdr send 'Review the parser.' --to reviewer --task parser --kind task"),
  'Handed over.',
);

// Codex's shell is sandboxed and its tools see no HERDR_* variables: the envelope is all it has.
function review(request) {
  const [envelope, to, from] = /\[herdr peer .* from=(\S+) to=(\S+) .*\]/.exec(request.userText);
  const report = { text: 'The parser is sound.', to, from, task: 'parser', kind: 'report' };
  return eachTurn(
    mcpStep('advisor-kit', 'herdr_verify', { envelope, pane: from }),
    mcpStep('advisor-kit', 'herdr_send', { ...report, wait: 120 }),
    'Reported.',
  )(request);
}

async function startPeers(scratch, kind, codex) {
  await addCodex(scratch, codex, { config: tools });
  const herdr = await useHerdr(scratch, { kind });
  const [author, reviewer] = await Promise.all([
    herdr.startAgent('claude', 'author'),
    herdr.startAgent('codex', 'reviewer'),
  ]);
  return { herdr, author, reviewer };
}

test.each(serverKinds)('Claude Code and Codex exchange a task and its report: %s', async (kind) => {
  const scratch = useScratch();
  const claude = await useModel((request) =>
    request.userText.includes('kind=report') ? 'Report read.' : handOver(request),
  );
  const codex = await useModel(review);
  const permissions = { defaultMode: 'default', allow: ['Bash(advisor herdr:*)'] };
  await addClaude(scratch, claude, { settings: { permissions } });
  const { herdr, author, reviewer } = await startPeers(scratch, kind, codex);

  await herdr.submit(author, 'Get the parser reviewed');
  await herdr.waitFor(author, 'Report read.');
  await waitFor(() => codex.requests.at(-1).toolResults.length === 2);

  const prompts = ({ requests }) =>
    requests.filter(({ toolResults }) => toolResults.length === 0).map(({ userText }) => userText);
  const line = (from, to, kind) =>
    `[herdr peer session=default from=${from} to=${to} task=parser kind=${kind}]`;
  expect(prompts(codex)).toEqual([
    expect.stringContaining(`${line(author, reviewer, 'task')}\nReview the parser.`),
  ]);
  expect(prompts(claude)).toEqual([
    'Get the parser reviewed',
    expect.stringContaining(`${line(reviewer, author, 'report')}\nThe parser is sound.`),
  ]);
  expect(claude.requests[1].toolResults[0]).toContain(`Delivered to ${reviewer}`);
  expect(codex.requests.at(-1).toolResults).toEqual([
    expect.stringContaining('Verified'),
    expect.stringContaining(`Delivered to ${author}`),
  ]);
});

test.each(serverKinds)(
  'a sender waits for the report, and the request closes: %s',
  async (kind) => {
    const scratch = useScratch();
    const open = [];
    const requests = async () => (await scratch.advisor(['herdr', 'requests'], asAuthor)).stdout;
    const codex = await useModel(async (request) => {
      if (request.toolResults.length === 0) open.push(await requests());
      return review(request);
    });
    const claude = await useModel(() => 'Unasked.');
    await addClaude(scratch, claude);
    const { herdr, author } = await startPeers(scratch, kind, codex);
    const asAuthor = { env: herdr.envOf(author) };

    const flags = '--to reviewer --task parser --kind task --await-report 120'.split(' ');
    const sent = await scratch.advisor(['herdr', 'send', 'Review the parser.', ...flags], asAuthor);
    expect(sent).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('The parser is sound.'),
    });
    expect(open).toEqual([expect.stringContaining('owes a report')]);
    expect(await requests()).not.toContain('owes a report');
    expect(claude.requests).toEqual([]);
  },
);
