export {
  apply,
  type Change,
  isTable,
  listInstalled,
  prepare,
  readConfig,
  valueAt,
} from '../install/index.js';
