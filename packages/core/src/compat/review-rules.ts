import { agents } from '../agents/index.js';
import { reviewRules as rules } from '../review/index.js';

const byHost = agents.flatMap(({ host, offCommand }) =>
  offCommand ? [[host, offCommand] as const] : [],
);

/** With each host's off command, which is now in that host's own rules. */
export const reviewRules = {
  ...rules,
  offCommand: { usual: rules.offCommand, byHost: Object.fromEntries(byHost) },
};
