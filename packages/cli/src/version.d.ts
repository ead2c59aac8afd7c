export { version } from '@advisor-kit/runtime/system/version';
