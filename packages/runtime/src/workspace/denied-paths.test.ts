import { deniedGlobsWith } from '@advisor-kit/core/secrets';
import { defaultSettings } from '@advisor-kit/core/settings';
import { useScratch } from '@advisor-kit/testkit/vitest';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { deniedMatcher } from './files.js';

const denies = (denyPaths, path) => deniedMatcher({ ...defaultSettings, denyPaths })(path);

test.each([
  [['data (old)/'], 'x/data (old)/a.csv', true],
  [['report (final).csv'], 'report (final).csv', true],
  [['report (final).csv'], 'report final.csv', false],
  [['data/*', '!data/keep'], 'data/keep', false],
  [['data/*', '!data/keep'], 'data/other', true],
  [['customers/, exports/'], 'customers/a.csv', true],
  [['customers/,exports/'], 'exports/a.csv', true],
  [['customers/\nexports/\n'], 'exports/a.csv', true],
  [['Smith, John/'], 'Smith, John/cv.txt', true],
  [['*.{csv,tsv}'], 'deep/A.TSV', true],
  [['“private/”'], 'private/a', true],
  [[], 'deploy/prod.env', true],
  [[], '.env-prod', true],
  [[], '.dev.vars', true],
  [['./private'], 'private/a', true],
  [['/private'], 'src/private/a', false],
  [['!.env'], '.env', true],
  [[], '/home/me/.ssh/config', true],
  [[], '../other/.env', true],
  [[], 'a\nb/c\nd.pem', true],
])('denyPaths %j and %j: denied is %s', (denyPaths, path, expected) => {
  expect(denies(denyPaths, path)).toBe(expected);
});

test('no pattern and no path can break the matcher, or lift the built-in list', () => {
  const property = fc.property(fc.array(fc.string()), fc.string(), (denyPaths, path) => {
    denies(denyPaths, path);
    return denies(denyPaths, `${path}/.env`);
  });
  fc.assert(property, { seed: 12, numRuns: 300 });
});

test("a project's exception cannot lift what the user denies", async () => {
  const scratch = useScratch({ '.advisor.yaml': 'denyPaths: ["!a.csv", "x, !b.csv"]' });
  scratch.write({ '../home/.advisor-kit/config.yaml': 'denyPaths: ["*.csv", "!c.csv"]' });
  const settings = await loadSettings(createKit({ env: scratch.env, cwd: scratch.project }));
  const denied = ['a.csv', 'b.csv', 'c.csv', 'x'].filter(deniedMatcher(settings));
  expect(denied).toEqual(['a.csv', 'b.csv', 'x']);
});

test('a full path is denied, in the project and outside it', async () => {
  const scratch = useScratch();
  scratch.configure(`denyPaths: [${scratch.project}/a/, ~/Documents, /b]`);
  const settings = await loadSettings(createKit({ env: scratch.env, cwd: scratch.project }));
  const denied = ['a/x', `${scratch.home}/Documents/x`, 'b/x'];
  expect([...denied, 'src/a/x', 'Documents/x'].filter(deniedMatcher(settings))).toEqual(denied);
});

test('a host is given what a folder holds, and no exception', () => {
  const globs = deniedGlobsWith(['private', '!keep']);
  expect(globs.slice(-2)).toEqual(['**/private', '**/private/**']);
});
