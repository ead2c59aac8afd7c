// Tells a text's format, and hands it to that format's reader.
import { badInput, messageOf, oneLine } from '@advisor-kit/core';
import { withoutPasteMarks } from '../system/files.js';
import { parseEditedJson } from '../system/json.js';
import type { Reading } from './entry.js';
import { readMarkdown } from './markdown.js';
import { readRecords } from './records.js';

const comments = /^[ \t]*(?:#|\/\/|---).*/gm;

const damaged = (name: string, fault: string) =>
  badInput('bad_tasks', `${name}, ${oneLine(fault, 300)}.`, 'Mend the file there.');

function parseJson(text: string, name: string, firstLine = 1): unknown {
  try {
    return parseEditedJson(text, { firstLine });
  } catch (error) {
    throw damaged(name, messageOf(error));
  }
}

export async function parseYaml(text: string, name: string): Promise<unknown> {
  const { parseAsText } = await import('../system/yaml.js');
  try {
    return parseAsText(text);
  } catch (error) {
    throw damaged(name, messageOf(error));
  }
}

/** The data in a JSON, JSON Lines or YAML text. Undefined for any other text. */
export async function parseData(text: string, name: string): Promise<unknown> {
  const start = text.slice(0, 2000).replace(comments, '').trimStart();
  const isYaml = /^(?:tasks:\s+- +\w+: |- +id: )/.test(start) && !/\.md$/i.test(name);
  if (isYaml || /\.ya?ml$/i.test(name)) return (await parseYaml(text, name)) ?? [];
  if (!/^(?:\{\s*["}]|\[\s*[{"]|\[\s*\]\s*$)/.test(start) && !/\.json[lc]?$/i.test(name))
    return undefined;
  // A whole value on the first line, with more below it, makes JSON Lines.
  if (!/^(?:\{.*\}|\[.*\])\s*\n\s*\S/.test(text.replace(comments, '').trimStart()))
    return parseJson(text, name);
  const lines = text.replace(comments, '').split('\n');
  return lines.flatMap((line, at) => (line.trim() ? [parseJson(line, name, at + 1)] : []));
}

/** `currentTag` is Task Master's. */
export async function readText(saved: string, name: string, currentTag?: string): Promise<Reading> {
  const text = withoutPasteMarks(saved);
  if (text.includes('\0')) {
    const message = `The task file ${name} has NUL bytes, so it is not text.`;
    throw badInput('binary_file', message, 'Save it as UTF-8 text.');
  }
  const data = await parseData(text, name);
  return data === undefined ? readMarkdown(text, name) : readRecords(data, name, currentTag);
}
