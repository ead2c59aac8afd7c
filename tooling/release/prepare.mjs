// npm runs this when it installs the repository from git or a folder. It is plain JavaScript
// because nothing is installed yet.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const npm = process.env.npm_execpath ?? '';

// pnpm runs `prepare` after each of its own installs, the one below included.
if (npm.endsWith('npm-cli.js') && !process.env.ADVISOR_KIT_PREPARING) {
  const { packageManager } = JSON.parse(readFileSync('package.json', 'utf8'));
  // Inherited from `npm install --global`, these would send pnpm's work to the global folder.
  const leaked = /^npm_config_(global|prefix|global_prefix|local_prefix|location|omit|dry_run)$/i;
  const kept = Object.entries(process.env).filter(([name]) => !leaked.test(name));
  const env = { ...Object.fromEntries(kept), ADVISOR_KIT_PREPARING: '1', CI: 'true' };

  for (const task of [['install', '--frozen-lockfile', '--prod=false'], ['build']]) {
    const args = [npm, 'exec', '--yes', '--', packageManager, ...task];
    // npm reads its own results from standard output.
    const { status } = spawnSync(process.execPath, args, { env, stdio: ['ignore', 2, 2] });
    if (status !== 0) process.exit(status ?? 1);
  }
}
