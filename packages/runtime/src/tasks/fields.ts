// What a task's text says of it: its check, files, tier, status, criteria and dependencies.
import { taskRules as rules } from '@advisor-kit/core/rules/tasks';
import { type Block, fieldOf, holdersOf } from './blocks.js';
import { allChecks, type FieldName, isField, tierFrom } from './entry.js';

export const isNamed = (field: FieldName, block: Block): boolean =>
  !block.box && isField(field, fieldOf(block)?.name);

/** What stands behind the field's name, or else below it. */
function valuesOf(field: FieldName, blocks: readonly Block[]): string[] {
  const names = new Set(blocks.filter((it) => isNamed(field, it)));
  const lists = new Set([...names].filter((it) => it.kind === 'heading' || !fieldOf(it)?.value));
  // A task has one status, so a list below "State:" describes something else.
  const isOneOfMany = (item: Block) =>
    field === 'status' &&
    !item.above.some((it) => it.kind === 'heading' && lists.has(it)) &&
    blocks.some(
      (it) => it !== item && it.kind === 'item' && it.list === item.list && it.depth === item.depth,
    );
  let listed: Block | undefined;
  return blocks.flatMap((block) => {
    const { kind, depth, title, cells } = block;
    if (cells) return [];
    // In an item's details, a list may stand at the same indent as its name.
    if (kind !== 'item' || depth < (listed?.depth ?? 0)) listed = undefined;
    if (names.has(block)) {
      listed = lists.has(block) && kind === 'text' ? block : undefined;
      return fieldOf(block)?.value || [];
    }
    const isBelow = listed || holdersOf(block).some((it) => lists.has(it));
    const isValue =
      (kind === 'item' && (field === 'criteria' || !block.box)) ||
      (kind === 'text' && !title.endsWith(':'));
    return isBelow && isValue && !(kind === 'item' && isOneOfMany(block)) ? title : [];
  });
}

/** "Check: `total()` is 3" is a sentence. Only a value that is all code is a command. */
const commandIn = (value: string) =>
  /^(`{1,9})(?!`) ?((?:(?!\1).)+?) ?\1\.?(?: +\([^`]*\))?$/.exec(value)?.[2];

export function pathsIn(value: string): string[] {
  const words = [...value.matchAll(/`([^`]+)`|[^\s,;`]+/g)].map(([word, quoted]) => quoted ?? word);
  // Among other words, only a slash or an extension shows a path.
  const isList = !/\w/.test(value.replace(/`[^`]+`/g, ''));
  const isPath = (word: string) => /\/|\.\w/.test(word) && !/[()]/.test(word);
  return words.map((it) => it.replace(/:[\d,-]+$/, '')).filter((it) => isList || isPath(it));
}

/** `cells` are further fields, from a table's row. */
export function readFields(blocks: readonly Block[], cells: readonly [string, string][] = []) {
  const values = (field: FieldName) => [
    ...cells.flatMap(([name, value]) => (value && isField(field, name) ? value : [])),
    ...valuesOf(field, blocks),
  ];
  const commands = values('check').flatMap((value) => commandIn(value) ?? []);
  const stated = values('needs');
  return {
    check: allChecks(commands),
    files: [...new Set(values('files').flatMap(pathsIn))],
    tier: tierFrom(values('tier')[0]),
    criteria: values('criteria'),
    status: values('status')[0],
    /** Undefined where there is no such field, which differs from one that says "none". */
    needs: stated.length > 0 ? stated.flatMap(namesIn) : undefined,
    blocks: values('blocks').flatMap(namesIn),
  };
}

/** The "Check:" lines that give no command, which their author should hear of. */
export const unreadChecks = (blocks: readonly Block[]): Block[] =>
  blocks.filter(
    (it) =>
      it.kind !== 'heading' &&
      isNamed('check', it) &&
      valuesOf('check', [it, ...it.inside]).every((value) => !commandIn(value)),
  );

// Ids in a sentence: "(depends on T012, T014-T016)" in a task, or "T008 blocks T009" in a note.
// Anything vaguer is left to the advisor.

const id = String.raw`#?(?:[a-z]{1,5}|(?:[a-z][a-z\d]{0,9}-){1,3}(?:[a-z]|20\d\d-(?=\d{3}))?)?\d{1,7}(?:\.\d{1,4}){0,3}[a-z]?\b`;
const word = '(?:(?:tasks?|steps?|issues?|story|stories|tickets?) )?';
const ids = `${word}${id}(?:(?:,? and |, ?| ?[-–&+] ?| to )${word}${id}){0,50}`;
const statement = new RegExp(
  `(?<![\\w#-])(?:(${ids}) )?(?:(${rules.needs})|${rules.blocks}):? (${ids})( \\w)?`,
  'gi',
);
const leadingIds = new RegExp(`^${ids}`, 'i');
const idOrRange = new RegExp(`(${id})(?:(?: ?[-–] ?| to )${word}(${id}))?`, 'gi');

/** "T1-T3" fits the form of one id too, such as "API-V2". A range repeats its letters. */
const splitRanges = (list: string) => list.replace(/\b([a-z]+)(\d+[a-z]?)-(?=\1\d)/gi, '$1$2 – ');

/** Each id, and each range as "FIRST..LAST". */
const idsIn = (list: string) =>
  [...splitRanges(list).matchAll(idOrRange)].map(([, first = '', last]) =>
    last ? `${first}..${last}` : first,
  );

const unmarked = (text: string) => text.replace(/\]\([^()\s]*\)|[*_`[\]]/g, '');

/** The ids that the parts of a field's value start with. A part without one may be a title. */
export function namesIn(value: string): string[] {
  const text = unmarked(value).replace(/\([^()]*\)/g, '');
  if (/^\W*(?:$|(?:none|nothing|no|n\/a)\b)/i.test(text)) return [];
  return text.split(/[,;]| and /).flatMap((it) => {
    const part = it.trim().replace(/\.$/, '');
    const leading = leadingIds.exec(part)?.[0];
    return leading && !/^-\w/.test(part.slice(leading.length)) ? idsIn(leading) : part || [];
  });
}

interface Statement {
  /** The ids before the verb. Without any, it speaks of the task whose text it is. */
  subjects: string[];
  verb: 'needs' | 'blocks';
  objects: string[];
  /** Its words leave no doubt that it speaks of tasks, as "requires ES2020" does. */
  isCertain: boolean;
  /** A weak word in the middle of a sentence: "compare it with the count after Task 2". */
  isAside: boolean;
}

export function statementsIn(text: string): Statement[] {
  return [...unmarked(text).matchAll(statement)].flatMap((match) => {
    const [, before = '', need, after = '', goesOn] = match;
    const saysDepends = /depend|block/i.test(need ?? 'block');
    // "after 3 tries" and "requires 2" count things.
    if (/^\d/.test(after) && (goesOn || !saysDepends)) return [];
    return {
      subjects: /^\d/.test(before) ? [] : idsIn(before),
      verb: need ? 'needs' : 'blocks',
      objects: idsIn(after),
      isAside:
        !saysDepends &&
        /\w[ ,]*$/.test(match.input.slice(Math.max(0, match.index - 3), match.index)),
      // "After #12" may only say when a fault began.
      isCertain:
        saysDepends ||
        /^(?:task|step)/i.test(after) ||
        (after[0] === '#' && !/after/i.test(need ?? '')),
    };
  });
}
