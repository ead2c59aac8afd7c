export {
  carriedCodexSettings,
  inlineToml,
  type LaunchOptions,
  type LaunchPlan,
  launchCommand,
  launchPlan,
  launchRules,
  shellWord,
  withoutAgentMarks,
} from '../launch/index.js';
