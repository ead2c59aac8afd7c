// Lints, format-checks and type-checks the Python in this repository, with pinned tools.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { installPython } from '../testkit/src/hosts/python.js';

const tools = ['ruff==0.17.8', 'mypy==2.5.0'];
const bin = await installPython(tools.join('-').replaceAll('==', '-'), tools);
const everything = ['--config', 'pyproject.toml', '.', '../../tooling/testkit/src/hosts'];

for (const [tool = '', ...args] of [
  ['ruff', 'check', ...everything],
  ['ruff', 'format', '--check', ...everything],
  ['mypy', '--package', 'plugin'],
]) {
  const options = { cwd: 'packages/adapter-hermes', stdio: 'inherit' } as const;
  if (spawnSync(join(bin, tool), args, options).status !== 0) process.exitCode = 1;
}
