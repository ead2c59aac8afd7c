import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { formatCaps } from '@advisor-kit/core/budget';
import { launchCommand } from '@advisor-kit/core/launch';
import { vendorIds } from '@advisor-kit/core/pairing';
import { allRules } from '@advisor-kit/core/rules/all';
import { modelRules } from '@advisor-kit/core/rules/models';
import { deniedGlobsWith } from '@advisor-kit/core/secrets';
import { defaultSettings, mayUseWeb, type Settings } from '@advisor-kit/core/settings';
import builtIn from './generated/templates.json' with { type: 'json' };
import { createRenderer } from './template.js';

/** The command that starts each vendor as a read-only advisor, for people without the kit. */
export const launchLines = (settings: Settings, form: 'headless' | 'interactive') =>
  vendorIds.map((vendor) => ({
    name: modelRules.vendors[vendor].name,
    command: launchCommand({
      vendor,
      form,
      model: modelRules.vendors[vendor].model,
      effort: modelRules.defaultEffort,
      tools: settings.tools,
      web: mayUseWeb(settings, form),
      denyPaths: deniedGlobsWith(settings.denyPaths),
    }),
  }));

/** Values that core's own decisions work out from the rules, so that no template repeats one. */
const derivedValues = (settings: Settings) => ({
  headlessLaunch: launchLines(settings, 'headless'),
  interactiveLaunch: launchLines(settings, 'interactive'),
  dayCaps: formatCaps({
    calls: settings['budget.day.calls'],
    tokens: settings['budget.day.tokens'],
    dollars: settings['budget.day.dollars'],
  }),
});

export interface Skill {
  name: string;
  /** Contents by path inside the skill's folder. */
  files: Record<string, string>;
}

/** By path: `skills/NAME/FILE` or `partials/NAME`. */
type Templates = Record<string, string>;

const under = (folder: string, templates: Templates) =>
  Object.entries(templates)
    .filter(([path]) => path.startsWith(`${folder}/`))
    .map(([path, text]) => [path.slice(folder.length + 1), text] as const);

/** Templates read `rules.TOPIC`, `settings.[KEY]` and `derived`. */
export function renderSkills(settings = defaultSettings, templates: Templates = builtIn): Skill[] {
  const render = createRenderer(Object.fromEntries(under('partials', templates)));
  const data = { rules: allRules, settings, derived: derivedValues(settings) };
  const names = new Set(under('skills', templates).map(([path]) => path.replace(/\/.*/, '')));

  return [...names].map((name) => {
    const files: Skill['files'] = {};
    for (const [path, template] of under(`skills/${name}`, templates)) {
      files[path] = render(`${name}/${path}`, template, data);
    }
    return { name, files };
  });
}

/** Writes each skill into its own folder and touches nothing else. */
export async function writeSkills(folder: string, skills: readonly Skill[]): Promise<void> {
  for (const { name, files } of skills) {
    for (const [file, content] of Object.entries(files)) {
      const path = join(folder, name, file);
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content);
    }
  }
}
