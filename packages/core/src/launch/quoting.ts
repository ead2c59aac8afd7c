export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

// TOML also forbids the delete character and halves of surrogate pairs.
const tomlString = (text: string) =>
  JSON.stringify(text.replace(/\p{Surrogate}/gu, '\ufffd')).replaceAll('\x7f', '\\u007f');

/** A value as one line of TOML, which is how Codex takes settings on its command line. */
export function inlineToml(value: unknown): string {
  if (typeof value === 'string') return tomlString(value);
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (!isTable(value)) return String(value);
  const key = (name: string) => (/^[\w-]+$/.test(name) ? name : tomlString(name));
  const pairs = Object.entries(value).map(([name, item]) => `${key(name)}=${inlineToml(item)}`);
  return `{${pairs.join(',')}}`;
}
