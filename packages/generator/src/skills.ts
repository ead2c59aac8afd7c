import { allRules } from '@advisor-kit/core/all-rules';
import { defaultSettings, type Settings } from '@advisor-kit/core/settings';
import { derivedValues } from './derived.js';
import { checkFrontMatter } from './front-matter.js';
import builtInTemplates from './generated/templates.json' with { type: 'json' };
import { createRenderer } from './template.js';

export interface Skill {
  name: string;
  /** Contents by path inside the skill's folder. */
  files: Record<string, string>;
}

export interface RenderOptions {
  settings?: Settings;
  /** By path: `skills/NAME/FILE` or `partials/NAME`. */
  templates?: Record<string, string>;
}

const under = (folder: string, templates: Record<string, string>) =>
  Object.entries(templates)
    .filter(([path]) => path.startsWith(`${folder}/`))
    .map(([path, text]) => [path.slice(folder.length + 1), text] as const);

/** Templates read `rules.TOPIC`, `settings.[KEY]` and `derived`. */
export function renderSkills(options: RenderOptions = {}): Skill[] {
  const { settings = defaultSettings, templates = builtInTemplates } = options;
  const render = createRenderer(Object.fromEntries(under('partials', templates)));
  const data = { rules: allRules, settings, derived: derivedValues(settings) };
  const names = new Set(under('skills', templates).map(([path]) => path.replace(/\/.*/, '')));

  return [...names].map((name) => {
    const files = Object.fromEntries(
      under(`skills/${name}`, templates).map(([path, template]) => [
        path,
        render(`${name}/${path}`, template, data),
      ]),
    );
    checkFrontMatter(name, files['SKILL.md']);
    return { name, files };
  });
}
