import { join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { acpHost } from './acp-worker.js';

test.each([
  ['opencode', '.opencode/plugins/mine.js'],
  ['copilot', '.claude/settings.json'],
  ['gemini', '.gemini/settings.json'],
])("%s does not start with a %s that is not the user's", async (id, file) => {
  const { env, project, root } = useScratch({ [file]: 'mine' });
  const clone = join(root, 'clone');
  const kit = createKit({ env, cwd: clone });
  const policy = { writable: [clone], readable: [], hidden: [] };
  const setup = { project, clone, policy, commandEnv: {}, confine: 'confine', shell: 'sh' };
  const worker = await acpHost(id).prepare(kit, setup);
  async function causeWith(content) {
    writeFiles(clone, { [file]: content });
    return (await worker.open(kit, {}).prompt('Work.', () => {})).cause?.code;
  }

  expect(await causeWith("the worker's")).toBe('bad_settings');
  expect(await causeWith('mine')).toBe('not_installed');
});
