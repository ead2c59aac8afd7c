import { badInput, failed, oneLine } from '@advisor-kit/core';
import {
  isSettingGroup,
  isSettingKey,
  type SettingKey,
  settingOf,
  suggestKey,
} from '@advisor-kit/core/settings';
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  type Pair,
  parseDocument,
} from 'yaml';
import { withoutPasteMarks } from './files.js';
import { droppedTag, repeatedKey } from './yaml.js';

const configVersion = 1;

export interface ConfigEntry {
  key: SettingKey;
  /** Undefined for a key that is present but empty. */
  value: unknown;
  /** The keys as the file nests them. */
  path: string[];
  /** The file and line. */
  where: string;
}

const fault = (where: string, cause: string, remedy: string) =>
  badInput('bad_config', `${where}: ${cause}`, remedy);

const isEmpty = (value: unknown) => [null, '', '~', 'null', 'Null', 'NULL'].includes(value as null);

export function readValue(key: SettingKey, raw: unknown, where?: string): unknown {
  const { schema, expects } = settingOf(key);
  const result = schema.safeParse(raw);
  if (result.success) return result.data;
  // An endpoint may hold a password, which an error message would spread.
  const shown = key === 'baseUrl' ? 'This' : oneLine(JSON.stringify(raw), 80);
  throw badInput(
    'bad_config',
    `${where ? `${where}: ` : ''}${shown} is not a valid value for ${key}.`,
    `${key} must be ${expects}.`,
  );
}

function checkVersion(raw: unknown, where: string): void {
  if (isEmpty(raw) || Number(raw) === configVersion) return;
  if (Number(raw) > configVersion) {
    throw failed(
      'newer_format',
      `${where}: this config is for a newer advisor-kit (version ${raw}).`,
      'Upgrade advisor-kit. The file was left as it is.',
    );
  }
  throw fault(where, 'unknown version.', `Write "version: ${configVersion}".`);
}

/** Reads nested or dotted keys. Every fault names its line. */
export function parseConfig(text: string, file: string) {
  const lineCounter = new LineCounter();
  // The failsafe schema leaves scalars as text, so a model called 4.10 does not become 4.1.
  const options = { lineCounter, schema: 'failsafe', prettyErrors: false } as const;
  const document = parseDocument(withoutPasteMarks(text), { ...options, uniqueKeys: false });
  const at = (offset = 0) => `${file}, line ${lineCounter.linePos(offset).line}`;
  const syntaxRemedy =
    'Write "key: value", indent with spaces, and put quotes around a value that starts with *, ! or [.';
  const twiceRemedy = 'Join the two, or remove one.';

  const error = document.errors[0] ?? droppedTag(document);
  if (error) throw fault(at(error.pos[0]), oneLine(error.message, 200), syntaxRemedy);
  const twice = repeatedKey(document);
  if (twice) throw fault(at(twice.pos[0]), `${oneLine(twice.message, 200)}.`, twiceRemedy);

  const entries: ConfigEntry[] = [];
  function plain(node: unknown, where: string): unknown {
    try {
      return isNode(node) ? node.toJS(document) : null;
    } catch {
      throw fault(where, 'YAML reads a leading * as a reference.', syntaxRemedy);
    }
  }

  /** Lines below a key that have no dash, or no space after it. */
  function lacksDashes({ key, value }: Pair): boolean {
    if (!isScalar(key) || !isScalar(value) || value.type !== 'PLAIN') return false;
    const [start, end] = value.range ?? [];
    const isBelow = at(start) !== at(key.range?.[0]);
    return isBelow && (at(start) !== at(end) || String(value.value).startsWith('-'));
  }

  function visit(node: unknown, parents: string[], parentPlace: string): void {
    if (node === null || (isScalar(node) && isEmpty(node.value))) return;
    if (!isMap(node)) {
      const place = parents.length > 0 ? `under "${parents.join('.')}"` : 'here';
      throw fault(parentPlace, `expected "key: value" lines ${place}.`, syntaxRemedy);
    }
    for (const pair of node.items) {
      const path = [...parents, String(pair.key)];
      const key = path.join('.');
      const where = at(isNode(pair.key) ? pair.key.range?.[0] : 0);
      if (key === 'version') checkVersion(plain(pair.value, where), where);
      else if (isSettingGroup(key)) visit(pair.value, path, where);
      else if (!isSettingKey(key)) {
        throw fault(where, `unknown key "${oneLine(key, 80)}".`, suggestKey(key));
      } else if (entries.some((entry) => entry.key === key)) {
        throw fault(where, `${key} is set twice.`, 'Remove one of the two.');
      } else {
        const raw = plain(pair.value, where);
        const value = isEmpty(raw) ? undefined : readValue(key, raw, where);
        // Guidance is prose, which may well run over several lines.
        if (Array.isArray(value) && key !== 'guidance' && lacksDashes(pair)) {
          const remedy =
            'Start each entry with a dash and a space, or put quotes around one value.';
          throw fault(where, `YAML reads what is under ${key} as one text, not as a list.`, remedy);
        }
        entries.push({ key, value, path, where });
      }
    }
  }

  visit(document.contents, [], at(document.contents?.range?.[0]));
  return { document, entries };
}

/** What the user typed after `config set KEY`: a list or map where the key takes one. */
export function readTyped(key: SettingKey, typed: string): unknown {
  if (!settingOf(key).isCollection?.(typed.trim())) return typed;
  const document = parseDocument(typed, { schema: 'failsafe' });
  try {
    return document.errors.length > 0 || droppedTag(document) ? null : document.toJS();
  } catch {
    return null;
  }
}

/** Turns each empty parent, such as a bare `budget:`, into a map that keeps its comments. */
function makeParents(document: Document, path: readonly string[]): void {
  for (let depth = 0; depth < path.length; depth++) {
    const parent = path.slice(0, depth);
    const node = depth === 0 ? document.contents : document.getIn(parent, true);
    if (isMap(node)) continue;
    const map = document.createNode({});
    if (isNode(node)) {
      map.commentBefore = [node.commentBefore, node.comment].filter(Boolean).join('\n') || null;
    }
    if (depth === 0) document.contents = map;
    else document.setIn(parent, map);
  }
}

/** The file's new text, with the key set to `raw` or, without one, removed. */
export function editConfig(text: string, file: string, key: SettingKey, raw: unknown): string {
  const { document, entries } = parseConfig(text, file);
  const present = entries.find((entry) => entry.key === key)?.path;
  makeParents(document, ['version']);
  if (!document.has('version')) document.set('version', String(configVersion));
  if (raw !== undefined) {
    const path = present ?? key.split('.');
    makeParents(document, path);
    document.setIn(path, typeof raw === 'string' ? raw : document.createNode(raw));
  } else if (present) document.deleteIn(present);
  return document.toString({ lineWidth: 0 });
}
