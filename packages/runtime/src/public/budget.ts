export {
  type CallAccount,
  capsOf,
  type Reservation,
  readDaySpend,
  readRunSpend,
  reserveCall,
  type SpendLine,
  totalSpend,
} from '../advisor/budget/index.js';
