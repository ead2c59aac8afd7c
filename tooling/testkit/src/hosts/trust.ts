import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Scratch } from '../scratch.js';

/** Saves what Codex saves when the user trusts every hook at start-up. */
export async function trustCodexHooks(scratch: Scratch): Promise<void> {
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'testkit', version: '1' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [scratch.project] } },
  ];
  const server = execa('codex', ['app-server', '--disable', 'plugins', '--disable', 'apps'], {
    cwd: scratch.project,
    env: scratch.env,
    extendEnv: false,
    reject: false,
  });
  server.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(''));
  let hooks: { key: string; currentHash: string; trustStatus: string }[] = [];
  for await (const line of server) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    hooks = result.data[0].hooks;
    server.stdin.end();
  }
  if (hooks.length === 0) throw new Error(`Codex lists no hooks:\n${(await server).stderr}`);
  const tables = hooks
    .filter(({ trustStatus }) => trustStatus === 'untrusted')
    .map(
      (hook) =>
        `\n[hooks.state.${JSON.stringify(hook.key)}]\ntrusted_hash = "${hook.currentHash}"\n`,
    );
  const home = scratch.env.CODEX_HOME ?? join(scratch.home, '.codex');
  appendFileSync(join(home, 'config.toml'), tables.join(''));
}
