// The commands that a user types inside an agent, as arguments of the CLI.
import { badInput } from '@advisor-kit/core';

export const typedCommands = {
  ask: { about: 'Ask the advisor a question', hint: 'QUESTION [--diff]' },
  review: { about: 'Have the advisor review the changes', hint: '[on | off | notes | FLAGS]' },
  status: { about: "Show runs, leads, review, the guard and today's spend", hint: '' },
};

/** How a host without plugin commands takes them. No ordinary prompt starts so. */
export const commandPrefix = '$advisor';

/** A prompt that is one of them. A host's plugin commands carry the plugin's name. */
export const typedCommandPattern = `^\\s*(?:\\$advisor(?:\\s+|$)|/advisor-kit:(?=(?:${Object.keys(typedCommands).join('|')})(?:\\s|$)))`;

/** Quotes keep a flag's value together. */
export const splitWords = (typed: string): string[] =>
  (typed.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );

/** A question may speak of flags, so all of it is text, but for `--diff` at its end. */
export function askArguments(typed: string): string[] {
  const question = typed.replace(/(?:^|\s)--diff$/, '');
  if (!question) throw badInput('bad_input', 'There is no question.', 'Type it after "ask".');
  return [...(question === typed ? [] : ['--diff']), '--', question];
}
