// Runs a command that the user has typed inside the agent, and shows its output. No turn starts, so
// the worker spends nothing, and a lead that waits does not take the command for the user's answer.
import { badInput, formatCount, keepEnds, oneLine, plainText } from '@advisor-kit/core';
import { explain } from '../system/explain.js';
import { mainHandler } from './hook-context.js';
import { authorOfPrompt, findHostProcess, untilHostEnds } from './hook-host.js';
import { askArguments, splitWords, typedCommandPattern, typedCommands } from './typed-commands.js';

const maxTyped = 100_000;
/** Claude Code keeps a longer answer from the screen. */
const maxShown = 9000;

function argumentsOf(prompt: string): string[] {
  const choices = Object.entries(typedCommands).map(([name, { hint }]) => `${name} ${hint}`.trim());
  const remedy = `The commands are: ${choices.join('; ')}. To control a lead, send "advisor lead pause", "advisor lead resume" or "advisor lead stop" as a message.`;
  if (prompt.length > maxTyped) {
    throw badInput(
      'too_long',
      `The command is over ${formatCount(maxTyped)} characters.`,
      'Shorten it.',
    );
  }
  const typed = prompt.replace(new RegExp(typedCommandPattern), '').trim();
  const [, first = 'status', rest = ''] = /^(\S+)\s*(.*)/s.exec(typed) ?? [];
  const name = first.toLowerCase();
  if (name === 'ask') return ['consult', ...askArguments(rest)];
  if (Object.hasOwn(typedCommands, name)) return [name, ...splitWords(rest)];
  throw badInput('bad_input', `There is no command "${oneLine(first, 40)}".`, remedy);
}

export const onTypedCommand = mainHandler(async ({ kit: given, host, payload }) => {
  const hostProcess = findHostProcess();
  const caller = authorOfPrompt(host, given, hostProcess);
  const warnings: string[] = [];
  const warn = (text: string) => void warnings.push(text);
  const kit = { ...untilHostEnds(given, hostProcess), caller, warn } as const;
  let text: string | undefined;
  try {
    text = (await kit.execute?.(argumentsOf(String(payload.prompt)), kit))?.text;
  } catch (error) {
    const { message, remedy } = explain(error, kit);
    text = `${message} ${remedy}`;
  }
  const shown = plainText(['advisor-kit', text, ...warnings].join('\n'));
  return { output: (host.reply ?? host.refuse)(keepEnds(shown, maxShown)) };
});
