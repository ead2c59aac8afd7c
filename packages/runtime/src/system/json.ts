import { oneLine } from '@advisor-kit/core';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';

/** JSON that a person may have edited, so with trailing commas too. A fault names its line. */
export function parseEditedJson(text: string, { firstLine = 1, comments = true } = {}): unknown {
  if (/(?:\[\s*){200}/.test(text)) throw new Error('its lists are nested too deeply');
  const errors: ParseError[] = [];
  const data = parse(text, errors, { allowTrailingComma: true, disallowComments: !comments });
  if (!errors[0]) return data;
  const { error, offset, length } = errors[0];
  const line = firstLine + text.slice(0, offset).split('\n').length - 1;
  const found = length > 0 ? ` at ${oneLine(text.slice(offset, offset + length), 20)}` : '';
  throw new Error(`line ${line}: this is not JSON (${printParseErrorCode(error)}${found})`);
}
