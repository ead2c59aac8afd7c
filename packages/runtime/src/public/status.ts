export { describeReviewStatus, readStatus } from '../report/status.js';
