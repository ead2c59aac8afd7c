import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { beginTurn, stageTurn } from './worktree.js';

test('work that the checks see and no commit takes in is a gap until it is staged', async () => {
  const scratch = useScratch({ '.gitignore': 'lib/\n' });
  const { project, env } = scratch;
  const kit = createKit({ env, cwd: project });
  const head = scratch.git('rev-parse', 'HEAD');
  const place = { kit, project, worktree: project, branch: 'main', head, files: kit.home };
  scratch.write({ 'made.json': 'by the setup', 'report.xml': 'by a check' });

  await beginTurn(place);
  scratch.write({ 'a.js': 'a', 'lib/b.js': 'b', 'lib/cache': '', 'made.json': '{}', 'app/c': '' });
  utimesSync(join(project, 'made.json'), new Date(), new Date(Date.now() + 1000));
  scratch.git('init', '-q', 'app');
  const first = await stageTurn(place, ['a.js', 'lib/b.js', 'gone.js']);
  expect(first).toMatchObject({ files: ['a.js'], leftOut: ['app/', 'lib/b.js', 'made.json'] });
  expect(first.gaps.join('; ')).toMatch(/app\/, a repository.*lib\/b.js, made.json/);

  await beginTurn(place);
  scratch.git('add', '--force', 'lib/b.js', 'made.json');
  const second = await stageTurn(place, first.leftOut);
  expect(second).toMatchObject({ files: ['a.js', 'lib/b.js', 'made.json'], leftOut: ['app/'] });
  expect(second.gaps).toEqual(first.gaps.slice(0, 1));
});
