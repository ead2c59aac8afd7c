export {
  type ConsultRequest,
  type ConsultResult,
  consult,
  type Question,
} from '../modes/consult/index.js';
