import { badInput } from '../errors.js';
import { formatCount, plainText } from '../text.js';
import { herdrRules } from './rules.js';

const { maxCharacters, commandCharacters, commandPrefix } = herdrRules.delivery;

/** The text in a form that an agent's input box can only take as a prompt. */
export function typeable(text: string): string {
  if (text.length > maxCharacters) {
    throw badInput(
      'message_too_long',
      `The message has ${formatCount(text.length)} characters; the limit is ${formatCount(maxCharacters)}.`,
      'Put the long part in a file, and send its path.',
    );
  }
  // Agents drop invisible characters, which would uncover a command behind them.
  const plain = plainText(text.replace(/[\u200b\u2060\ufeff]/g, '')).trim();
  if (!plain) throw badInput('empty_message', 'The message has no text.', 'Write a message.');
  const first = /[^\s\p{Default_Ignorable_Code_Point}]/u.exec(plain)?.[0] ?? '';
  const prefixed = commandCharacters.includes(first) ? commandPrefix + plain : plain;
  // After a backslash Enter adds a line, and after a mention it picks from a menu.
  const lastWord = prefixed.split(/\s/).at(-1) ?? '';
  return /^[@$/:#]|\\$/.test(lastWord) ? `${prefixed} ` : prefixed;
}
