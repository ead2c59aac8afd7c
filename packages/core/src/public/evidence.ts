export { describeOmissions, diffRank, evidenceRules, type Omission } from '../evidence/index.js';
