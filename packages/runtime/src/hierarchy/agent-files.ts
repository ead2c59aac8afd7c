import { failed } from '@advisor-kit/core';
import type { InstallContext, Skill } from '../agents/adapter.js';

export function requireSkill({ skills }: InstallContext, name: string): Skill {
  const skill = skills.find((it) => it.name === name);
  if (skill) return skill;
  throw failed(
    'skill_missing',
    `This adapter needs the skill ${name}, which the command does not have.`,
    'Install the same version of both.',
  );
}

/** A skill as a subagent's prompt, which has no folder for links to point into. */
export function agentFromSkill(context: InstallContext, name: string) {
  const text = requireSkill(context, name).files['SKILL.md'] ?? '';
  const paragraphs = text.replace(/^---\n.*?\n---\n/s, '').split('\n\n');
  return {
    name,
    description: /^description: (.*)$/m.exec(text)?.[1] ?? name,
    prompt: paragraphs
      .filter((it) => !it.includes('](references/'))
      .join('\n\n')
      .trim(),
  };
}
