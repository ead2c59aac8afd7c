import { type SettingKey, settingOf } from '@advisor-kit/core/settings';
import { type Document, isMap, isNode, parseDocument } from 'yaml';
import { droppedMark } from '../repeated-key.js';
import { type ConfigFile, configVersion } from './parse.js';

/** What the user typed after `config set KEY`: a list or map where the key takes one. */
export function readTyped(key: SettingKey, typed: string): unknown {
  if (!settingOf(key).structured || !/^\s*(\[.*\]|\{.*\})\s*$/s.test(typed)) return typed;
  const document = parseDocument(typed, { schema: 'failsafe' });
  try {
    return document.errors.length > 0 || droppedMark(document) ? null : document.toJS();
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
export function editConfig(
  { document, entries }: ConfigFile,
  key: SettingKey,
  raw: unknown,
): string {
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
