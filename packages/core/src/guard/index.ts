export { spellingsOf } from './command.js';
export { type Judgement, judgeByLooks, judgeCommand } from './judge.js';
export type { FileFacts, Finding, OwnRules, Surroundings, Unsaved } from './model.js';
