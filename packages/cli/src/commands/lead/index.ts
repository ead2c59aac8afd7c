export { operations } from '@advisor-kit/runtime/lead/commands';
