import { advisorRules } from '../advisor/index.js';

/** @deprecated A turn's `startedBy` says who began it. */
export const isAdviceMessage = (prompt: string): boolean =>
  prompt.trimStart().startsWith(advisorRules.label);
