import { append, type Kind, listOf, setting, text } from './kinds.js';

const pattern: Kind<string> = {
  expects: 'a program and the words or flags that follow it, such as "make db-reset"',
  schema: text(500).schema.refine((rule) => /^[\w./@+|-]+(?:\s|$)/.test(rule)),
};

export const guardSettings = {
  'guard.hold': setting(listOf(pattern, 200), {
    about: 'Commands that the guard holds, beside the built-in ones',
    default: [],
    tighten: append,
  }),
  'guard.pass': setting(listOf(pattern, 200), {
    about: 'Commands, or whole kinds such as deploy, that the guard lets pass',
    default: [],
  }),
};
