export { advisorRules, agentMarkIn, composeBrief, labelled } from '../advisor/index.js';
