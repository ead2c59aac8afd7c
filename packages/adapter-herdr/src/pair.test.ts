import { hasApiSchema, schemaViolations } from '@advisor-kit/herdr-stand-in';
import { clearLimits } from '@advisor-kit/runtime/advisor/track-record';
import { writeFiles } from '@advisor-kit/testkit';
import { describe, expect, test } from 'vitest';
import { usePairing } from './fixtures/pairing.js';

describe('a new advisor', () => {
  test.each([
    ['claude', 'codex', ['default_permissions=advisor', 'web_search=live']],
    ['codex', 'claude', ['WebSearch,WebFetch', '--mcp-config', '--strict-mcp-config']],
  ])('for %s is %s, to its right, with the focus left alone', async (kind, other, args) => {
    const { pair, server, addAgent, newest, pane, scratch } = await usePairing(kind);
    const elsewhere = addAgent('pi', { cwd: '/elsewhere' });
    server.focus(elsewhere);

    expect(await pair()).toMatchObject({ reused: false, pair: { name: 'worker-advisor' } });
    expect(server.requestsFor('pane.split')).toMatchObject([
      { target_pane_id: pane.id, direction: 'right', focus: false, cwd: scratch.project },
    ]);
    expect(server.focused).toBe(elsewhere);
    expect(newest().argv).toEqual(expect.arrayContaining([other, ...args]));
    const unnamed = server.requests.filter(
      ({ params }) => !(params.pane_id ?? params.target ?? params.target_pane_id),
    );
    expect(new Set(unnamed.map(({ method }) => method))).toEqual(new Set(['ping', 'agent.list']));
  });

  test("has Codex's MCP servers off, and the web", async () => {
    const { pair, newest } = await usePairing();
    await pair();
    expect(newest().argv).toContain('mcp_servers={my-server={enabled=false}}');
    expect(newest().argv).not.toContain('web_search=disabled');
  });

  test.each(['user', 'project'])('has no web once the %s turns it off', async (who) => {
    const { pair, newest, scratch } = await usePairing();
    await pair();
    if (who === 'user') scratch.configure('web: false\n');
    else scratch.write({ '.advisor.yaml': 'web: false\n' });
    await pair();
    expect(newest().argv).toContain('web_search=disabled');
  });

  test("is named after an unnamed worker's folder, and never takes a name in use", async () => {
    const { pair, pane, addAgent } = await usePairing();
    pane.name = undefined;
    addAgent('codex', { name: 'project-advisor' });
    expect((await pair()).pair.name).toBe('project-2-advisor');
  });

  test('waits for a busy shell in the same pane, and for readiness before any prompt', async () => {
    const { ask, server, clock } = await usePairing();
    Object.assign(server.quirks, { shellBusyMs: 3000, launchMs: 5000 });
    const start = clock.now();
    await ask('Ready?');
    expect(new Set(server.requestsFor('agent.start').map(({ pane_id }) => pane_id)).size).toBe(1);
    expect(server.requestsFor('agent.prompt')).toHaveLength(1);
    expect(clock.now() - start).toBeGreaterThan(8000);
  });

  test('that never registers fails clearly, and only its own pane is closed', async () => {
    const { pair, beforeStart, server, pane } = await usePairing();
    beforeStart((agent) => agent.set({ status: { state: 'unknown' } }));
    await expect(pair()).rejects.toMatchObject({ code: 'advisor_did_not_start' });
    expect(server.panes).toEqual([pane]);
  });

  test('that an alias lets write is closed', async () => {
    const { pair, beforeStart, server } = await usePairing();
    beforeStart((agent) => {
      const launch = agent.launch.bind(agent);
      agent.launch = (argv) => launch([...argv, '--yolo']);
    });
    await expect(pair()).rejects.toMatchObject({ code: 'advisor_not_read_only' });
    expect(server.panes).toHaveLength(1);
  });

  test('that shows a dialog is left for the user, and reused afterwards', async () => {
    const { ask, beforeStart, newest, server } = await usePairing();
    beforeStart((agent) => agent.set({ overlay: ['› 1. Trust and continue'] }));
    await expect(ask('Ready?')).rejects.toMatchObject({ code: 'advisor_dialog' });
    expect(newest().inputs).toEqual([]);
    newest().set({ overlay: undefined });
    expect((await ask('Ready?')).advice).toBe('Done.');
    expect(server.panes).toHaveLength(2);
  });

  test("is refused for another pane's inherited id, for an advisor and for the api", async () => {
    const { pair, kit, addAgent, server } = await usePairing();
    await expect(pair({ via: 'api' })).rejects.toMatchObject({ code: 'no_pane_for_api' });
    const leaf = addAgent('codex', { name: 'x-advisor' });
    await expect(pair({ pane: leaf.id })).rejects.toMatchObject({ code: 'advisor_is_leaf' });
    kit.env.HERDR_PANE_ID = addAgent('claude', { cwd: '/elsewhere' }).id;
    await expect(pair()).rejects.toMatchObject({ code: 'wrong_pane' });
    kit.env.HERDR_PANE_ID = addAgent('codex').id;
    kit.worker = { host: 'claude-code', family: 'claude' };
    await expect(pair()).rejects.toMatchObject({ code: 'wrong_pane' });
    expect(server.requestsFor('pane.split')).toEqual([]);
  });
});

describe('an advisor that is there already', () => {
  test('is reused, by two callers at once and after a handoff has dropped its name', async () => {
    const { pair, server } = await usePairing();
    const both = await Promise.all([pair(), pair()]);
    expect(both.map(({ reused }) => reused).sort()).toEqual([false, true]);
    server.restart();
    expect((await pair()).reused).toBe(true);
    expect(server.panes).toHaveLength(2);
  });

  test("is waited for when it drops off Herdr's list, and replaced when its pane is closed", async () => {
    const { pair, server, newest, clock } = await usePairing();
    await pair();
    newest().set({ status: { state: 'absent' } });
    clock.after(2000, () => newest().set({ status: undefined }));
    expect((await pair()).reused).toBe(true);
    await server.close(server.panes[1]);
    expect((await pair()).reused).toBe(false);
  });

  test('is replaced when Herdr has resumed it without its arguments', async () => {
    const { pair, server, newest } = await usePairing();
    await pair();
    newest().set({ conversation: 'c1' });
    await pair();
    server.restart();
    newest().launch(['codex', 'resume', 'c1']);
    expect((await pair()).notes[0]).toContain('was closed: it was restarted without');
    expect(newest().argv).toContain('default_permissions=advisor');
  });

  test('is left open when it has moved away and holds a draft', async () => {
    const { pair, server, newest } = await usePairing();
    await pair();
    newest().type('mine');
    server.move(server.panes[1]);
    const { notes, pair: made } = await pair();
    expect([notes[0], made.name]).toEqual([
      expect.stringContaining('left open'),
      'worker-2-advisor',
    ]);
  });

  test('and that someone else started is reused with a warning, and told its role each time', async () => {
    const { ask, addAgent, pane, warnings } = await usePairing();
    const { terminal } = addAgent('codex', { name: 'worker-advisor', beside: pane });
    await ask('One?');
    await ask('Two?');
    expect(terminal.submitted[1]).toContain('You only read');
    expect(warnings[0]).toContain('only its brief keeps it read-only');
  });

  test.each([
    ['xhigh', true],
    ['high', false],
  ])("of the worker's family at %s effort is reused: %s", async (effort, reused) => {
    const { pair, addAgent, pane, agent, server } = await usePairing();
    agent.set({ argv: ['claude', '--effort', 'high'] });
    addAgent('claude', { name: 'worker-advisor', beside: pane, args: [`--effort=${effort}`] });
    expect((await pair()).reused).toBe(reused);
    expect(server.requestsFor('pane.close')).toEqual([]);
  });

  test("gives way to the worker's family at a usage limit, and returns after it", async () => {
    const { ask, pair, agent, newest, beforeStart, kit, warnings } = await usePairing();
    agent.set({ argv: ['claude', '--effort', 'medium'] });
    beforeStart((each) => {
      each.respond = () => (each.kind === 'codex' ? { ending: 'usage_limit' } : 'Split it.');
    });
    expect(await ask('Which way?')).toMatchObject({
      advice: 'Split it.',
      advisor: { via: 'claude', effort: 'high', name: 'worker-advisor' },
    });
    expect(newest().submitted[0]).toContain('blind spots');
    expect(warnings.join()).toContain('out of quota until 2030');

    await clearLimits(kit);
    expect((await pair()).pair.pairing).toMatchObject({ via: 'codex', fallback: false });
  });

  test('is noticed when it shows a lesser model, and makes way until the limit is over', async () => {
    const { ask, pair, kit, warnings } = await usePairing();
    const models = [{ slug: 'gpt-7-astra' }, { slug: 'gpt-6-astra' }];
    writeFiles(kit.env.HOME, { '.codex/models_cache.json': JSON.stringify({ models }) });

    // The stand-in's footer always shows GPT-6-Astra.
    expect((await ask('Which way?')).advisor.model).toBe('gpt-6-astra');
    expect(warnings.join()).toMatch(/gpt-7-astra was asked, but the lesser gpt-6-astra answered/);
    expect(await pair()).toMatchObject({
      reused: false,
      pair: { pairing: { model: 'gpt-6-astra' } },
    });
    await clearLimits(kit);
    expect((await pair()).pair.pairing.model).toBe('gpt-7-astra');
  });
});

test.skipIf(!hasApiSchema)("every message fits Herdr's API schema", async () => {
  const { ask, pair, server, herdr, pane, beforeStart, agent } = await usePairing();
  const watch = herdr.client.watch(pane.id, () => {});
  agent.set({ conversation: 'c1' });
  beforeStart((each) => each.set({ dropPastes: 1, respond: () => 'row\n'.repeat(99) }));
  await ask('Which way?');
  await pair({ via: 'claude' });
  agent.work();
  await herdr.client.explainBlocked(pane.id);
  await herdr.client.call('workspace.create', { cwd: '/elsewhere' });
  await herdr.client.call('notification.show', { title: 'Hello' });
  server.move(pane);
  await herdr.client.pane('w9:p9').catch(() => {});
  watch.close();

  expect(new Set(server.requests.map(({ method }) => method)).size).toBeGreaterThan(14);
  expect(schemaViolations(server)).toEqual([]);
  await herdr.client.call('pane.read', { source: 'recent-unwrapped' }).catch(() => {});
  expect(schemaViolations(server)).toHaveLength(1);
});
