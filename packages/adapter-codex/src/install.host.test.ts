import { join } from 'node:path';
import { addCodex } from '@advisor-kit/testkit/hosts';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

test('doctor says that Codex cannot read a hooks.json with a comment', async () => {
  const scratch = useScratch();
  await addCodex(scratch, await useModel(() => 'OK'));
  const path = join(scratch.home, '.codex/hooks.json');
  scratch.write({ [path]: '{ // mine\n"hooks": {} }' });
  await scratch.advisor(['install', 'codex', '--yes']);

  const { checks } = (await scratch.advisorJson(['doctor'])).json;
  expect(checks.find(({ name }) => name === 'hooks')).toMatchObject({
    state: 'fail',
    fix: expect.stringMatching(new RegExp(`${path}.*line 1.*no comments`)),
  });
});
