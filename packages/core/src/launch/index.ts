export { shellWord } from '../text.js';
export * from './codex-provider.js';
export * from './plan.js';
export { inlineToml } from './quoting.js';
export * from './rules.js';
