import { hierarchyRules } from '@advisor-kit/core/hierarchy';
import { inlineToml } from '@advisor-kit/core/launch';
import type { Kit } from '@advisor-kit/runtime';
import type { InstallContext } from '@advisor-kit/runtime/adapter';
import { agentFromSkill } from '@advisor-kit/runtime/hierarchy';

// No model is named here: a role's model would overrule the one that the plan chose.
function agentFile(context: InstallContext, agent: string): [string, string] {
  const { name, description, prompt } = agentFromSkill(context, agent);
  const fields = Object.entries({ name, description, developer_instructions: prompt });
  const lines = fields.map(([key, value]) => `${key} = ${inlineToml(value)}\n`);
  return [`agents/${name}.toml`, lines.join('')];
}

export const hierarchyFiles = (_kit: Kit, context: InstallContext): Record<string, string> =>
  Object.fromEntries(
    [hierarchyRules.executor, hierarchyRules.advisor].map(({ agent }) => agentFile(context, agent)),
  );
