export { customRisk, findRisks, type RiskMatch, riskIds, riskRules } from '../risks/index.js';
