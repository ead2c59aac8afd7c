import { defaultSettings } from '@advisor-kit/core/settings';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import * as z from 'zod';
import { launchLines, renderSkills } from './skills.js';

const render = (body) => renderSkills(defaultSettings, { 'skills/demo/SKILL.md': body });

test.each(renderSkills())('$name is short, and links a manual that it ships', ({ files }) => {
  expect(Buffer.byteLength(files['SKILL.md'])).toBeLessThanOrEqual(6000);
  expect(files['SKILL.md']).toContain('references/manual.md');
  expect(files['references/manual.md']).toMatch(/^# /);
  expect(Object.values(files).join()).not.toMatch(/\{\{|\[object Object\]|\bundefined\b|\bNaN\b/);
});

test.each([
  '{{rules.consult.nothing}}',
  '{{rules.nothing.at.all}}',
  '{{#if settings.nothing}}x{{/if}}',
  '{{#each rules.consult.nothing}}x{{/each}}',
  '{{eq rules.consult.nothing 1}}',
  '{{lookup rules "nothing"}}',
  '{{settings.model}}',
  '{{> nothing}}',
])('%s fails the build', (body) => {
  expect(() => render(body)).toThrow(/demo\/SKILL.md cannot be rendered/);
});

test.each(renderSkills())(
  '$name has the front matter of the Agent Skills format',
  ({ name, files }) => {
    const frontMatter = z.strictObject({
      name: z.literal(name).pipe(
        z
          .string()
          .max(64)
          .regex(/^[a-z0-9]+(-[a-z0-9]+)*$/),
      ),
      description: z.string().min(1).max(1024),
      license: z.string().optional(),
      compatibility: z.string().min(1).max(500).optional(),
      metadata: z.record(z.string(), z.string()).optional(),
      'allowed-tools': z.string().optional(),
      // Claude Code's own key, without which its model could start a hierarchy unasked.
      ...(name === 'advisor-hierarchy' && { 'disable-model-invocation': z.literal(true) }),
    });
    const [, header] = /^---\n(.*?)\n---\n/s.exec(files['SKILL.md']);
    expect(frontMatter.safeParse(parse(header)).error).toBeUndefined();
  },
);

test("the user's settings reach the text, and stay text", () => {
  const settings = { ...defaultSettings, 'budget.day.calls': 7, denyPaths: ['{{a}}<b>'] };
  const { files } = renderSkills(settings).find(({ name }) => name === 'executor-advisor');
  expect(files['SKILL.md']).toContain('daily budget of 7 calls');
  expect(files['references/manual.md']).toContain('`{{a}}<b>`');
  expect(files['references/manual.md']).toContain('"Read(**/{{a}}<b>)"');
});

test("a manual's launch line denies what a denied folder holds, as the kit's own call does", () => {
  const lines = launchLines({ ...defaultSettings, denyPaths: ['private'] }, 'headless');
  expect(lines.map(({ command }) => command.includes('**/private/**'))).toEqual([true, true]);
});
