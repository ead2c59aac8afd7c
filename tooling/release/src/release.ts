// Applies the waiting changesets, commits the new versions, and publishes what the registry lacks.
import { $ } from 'execa';
import { kitVersion } from './versions.js';

const shown = $({ stdio: 'inherit' });
const hasChanges = async () => (await $`git status --porcelain`).stdout !== '';

if (await hasChanges()) {
  console.error('The work tree has uncommitted changes. Commit them, then release again.');
  process.exit(2);
}
await shown`pnpm release:version`;
// Committed first, so that the tags point at what is published.
if (await hasChanges()) {
  await shown`git add --all`;
  await shown`git commit --message ${`Release ${kitVersion()}`}`;
}
await shown`pnpm release:publish`;
