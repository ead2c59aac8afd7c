import { withoutBraces } from '../secrets/index.js';
import { inlineToml } from './quoting.js';
import { launchRules } from './rules.js';

/** As in .gitignore, a bare name matches at any depth. An exception (`!`) stays denied. */
function anchored(globs: readonly string[]): string[] {
  const plain = globs.filter((glob) => glob && !glob.startsWith('!')).flatMap(withoutBraces);
  const placed = plain.map((glob) =>
    glob.slice(0, -1).includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`,
  );
  return [...new Set(placed.map((glob) => glob.replace(/\/$/, '/**')))];
}

export const claudeDenyRules = (globs: readonly string[]): string[] =>
  anchored(globs).map((glob) => `Read(${glob})`);

export function codexPermissions(
  globs: readonly string[],
  secretPaths?: readonly string[],
): string {
  const { scanDepth, home } = launchRules.codexDenied;
  const deny = (paths: readonly string[]) =>
    Object.fromEntries(paths.map((path) => [path, 'deny']));
  const inProject = anchored(globs);
  return inlineToml({
    extends: ':read-only',
    filesystem: {
      glob_scan_max_depth: scanDepth,
      ...deny(secretPaths?.length ? secretPaths : home.map((path) => `~/${path}`)),
      ...(inProject.length > 0 && { ':workspace_roots': deny(inProject) }),
    },
  });
}
