export * from './codex-provider.js';
export * from './plan.js';
export { inlineToml, shellWord } from './quoting.js';
export * from './rules.js';
