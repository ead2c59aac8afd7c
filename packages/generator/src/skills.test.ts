import { defaultSettings } from '@advisor-kit/core/settings';
import { expect, test } from 'vitest';
import { renderSkills } from './skills.js';

const render = (body, header = 'name: demo\ndescription: A demo') =>
  renderSkills({ templates: { 'skills/demo/SKILL.md': `---\n${header}\n---\n${body}` } });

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
  '{{add rules.consult.nothing 1}}',
  '{{lookup rules "nothing"}}',
  '{{settings.model}}',
  '{{> nothing}}',
])('%s fails the build', (body) => {
  expect(() => render(body)).toThrow(/demo\/SKILL.md cannot be rendered/);
});

test.each(['name: other\ndescription: x', 'name: demo', 'name: demo\ndescription: x\nextra: y'])(
  'front matter %j is refused',
  (header) => {
    expect(() => render('', header)).toThrow(/not a valid skill/);
  },
);

test("the user's settings reach the text, and stay text", () => {
  const settings = { ...defaultSettings, 'budget.day.calls': 7, denyPaths: ['{{a}}<b>'] };
  const { files } = renderSkills({ settings }).find(({ name }) => name === 'executor-advisor');
  expect(files['SKILL.md']).toContain('daily budget of 7 calls');
  expect(files['references/manual.md']).toContain('`{{a}}<b>`');
  expect(files['references/manual.md']).toContain('"Read(**/{{a}}<b>)"');
});
