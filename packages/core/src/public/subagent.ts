export { subagentBrief, subagentRules, subagentToolList } from '../subagent/index.js';
