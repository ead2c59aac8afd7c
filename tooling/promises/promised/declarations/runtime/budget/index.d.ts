export { readDaySpend, readRunSpend, type SpendLine, totalSpend } from './ledger.js';
export * from './reserve.js';
