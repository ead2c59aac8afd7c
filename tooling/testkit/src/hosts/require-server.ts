import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Scratch } from '../scratch.js';

/** A script calls a tool at once, and Codex waits only for servers that are `required`. */
export function requireCodexServer(scratch: Scratch): void {
  const path = join(scratch.home, '.codex/config.toml');
  const table = /^\[mcp_servers\."?advisor-kit"?\]\n/m;
  const config = readFileSync(path, 'utf8');
  if (!table.test(config)) throw new Error(`${path} has no table for the kit's server.`);
  writeFileSync(path, config.replace(table, '$&required = true\n'));
}
