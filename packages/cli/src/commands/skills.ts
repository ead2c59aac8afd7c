import { resolve } from 'node:path';
import { plural } from '@advisor-kit/core';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import * as z from 'zod';

export const operations = [
  defineOperation({
    command: 'skills build',
    summary: 'Render the skills with your own settings',
    input: z.object({
      out: z.string().min(1).max(4096).describe('the folder that gets one folder per skill'),
    }),
    async run(input, kit) {
      const { renderSkills, writeSkills } = await import('@advisor-kit/generator');
      const out = resolve(kit.cwd, input.out);
      const skills = renderSkills({ settings: await loadSettings(kit) });
      await writeSkills(out, skills);
      return { out, skills: skills.map(({ name }) => name) };
    },
    render: ({ out, skills }) =>
      `Wrote ${plural(skills.length, 'skill')} to ${out}: ${skills.join(', ')}`,
  }),
];
