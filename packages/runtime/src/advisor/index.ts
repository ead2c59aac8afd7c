export * from './ask.js';
export * from './call.js';
export * from './choice-input.js';
export * from './choose.js';
export { haltCalls } from './halt.js';
export * from './quota.js';
export { recordAdvice } from './recent-advice.js';
export * from './terms.js';
export { pairingNews, refusedParts, restsOf } from './track-record.js';
