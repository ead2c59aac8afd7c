import { chooseTiers, hierarchyRules } from '@advisor-kit/core/hierarchy';
import type { Kit } from '@advisor-kit/runtime';
import type { InstallContext } from '@advisor-kit/runtime/adapter';
import { agentFromSkill, requireSkill } from '@advisor-kit/runtime/hierarchy';

export const hierarchyTools = ['plan_start', 'plan_report', 'plan_answer', 'plan_status'];

function withFrontMatter(fields: Record<string, unknown>, body: string): string {
  const lines = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return `---\n${lines.join('\n')}\n---\n\n${body.trim()}\n`;
}

function agentFile(context: InstallContext, name: string, settings: Record<string, unknown> = {}) {
  const { prompt, ...fields } = agentFromSkill(context, name);
  return { [`agents/${name}.md`]: withFrontMatter({ ...fields, ...settings }, prompt) };
}

/** The master skill as `/ah`. A plugin's skill answers to its bare name; a command does not. */
function masterFiles(context: InstallContext): Record<string, string> {
  const { files } = requireSkill(context, 'advisor-hierarchy');
  const body = (files['SKILL.md'] ?? '').replace(/^---\n.*?\n---\n/s, '');
  const fields = {
    name: 'ah',
    description: 'Plan a large task in waves: cheaper models build, the top model advises',
    'argument-hint': '<task>',
    'disable-model-invocation': true,
  };
  const task =
    "## The user's task\n\nIf none follows, show `advisor plan status` and ask.\n\n$ARGUMENTS";
  return {
    'skills/ah/SKILL.md': withFrontMatter(fields, `${body}\n${task}`),
    'skills/ah/references/manual.md': files['references/manual.md'] ?? '',
  };
}

export const hierarchyFiles = (_kit: Kit, context: InstallContext): Record<string, string> => ({
  ...masterFiles(context),
  ...agentFile(context, hierarchyRules.executor.agent),
  ...agentFile(context, hierarchyRules.advisor.agent, {
    tools: [],
    model: chooseTiers([], 'claude').tiers.APEX,
  }),
});
