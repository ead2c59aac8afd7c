import { failed, messageOf } from '@advisor-kit/core';
import { parse } from 'yaml';
import * as z from 'zod';

/** The Agent Skills format. */
const frontMatter = z.strictObject({
  name: z
    .string()
    .max(64)
    .regex(/^[a-z0-9]+(-[a-z0-9]+)*$/),
  description: z.string().min(1).max(1024),
  license: z.string().optional(),
  compatibility: z.string().min(1).max(500).optional(),
  metadata: z.record(z.string(), z.string()).optional(),
  'allowed-tools': z.string().optional(),
});

export function checkFrontMatter(folder: string, skillText = ''): void {
  try {
    const header = /^---\n(.*?)\n---\n/s.exec(skillText)?.[1] ?? '';
    frontMatter
      .extend({ name: frontMatter.shape.name.pipe(z.literal(folder)) })
      .parse(parse(header));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw failed(
      'bad_skill',
      `${folder}/SKILL.md is not a valid skill: ${cause}`,
      "Give it front matter with a description and its folder's name.",
    );
  }
}
