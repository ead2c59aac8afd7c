export {
  budgetRules,
  type Caps,
  formatCaps,
  formatMeasure,
  type Measure,
  reachedCap,
} from '../budget/index.js';
