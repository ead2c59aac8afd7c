// Compiles one assertion for each released name, against the declarations that 0.1.0 shipped.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { installBuiltPackages } from './installed-packages.js';

const snapshot = join(import.meta.dirname, '../../promised/declarations');
const promised = readFileSync(join(import.meta.dirname, '../../promised/exports.txt'), 'utf8');
const entryOf = (specifier) => `${specifier.replace('@advisor-kit/', '')}/index`;
// A package of a later release has no declarations of 0.1.0.
const specifiers = [...new Set(promised.match(/^\S+/gm))].filter((it) =>
  existsSync(join(snapshot, `${entryOf(it)}.d.ts`)),
);

/**
 * A program gets these from the kit and hands them back, so a function may ask for today's version,
 * with more fields or members. By file in the snapshot, with the specifier that exports them.
 */
const madeByTheKit = {
  'core/settings/table': ['core/settings', 'Settings', 'SettingKey'],
};

/** A result may gain fields, and a list of words may gain words. Nothing may go or change its kind. */
const prelude = `
import type { ZodType } from 'zod';
type Read<T> = T extends string ? string
  : T extends number ? number
  : T extends boolean ? boolean
  : T extends ZodType<infer Output> ? ZodType<Read<Output>>
  : T extends Date | RegExp | Uint8Array | AbortSignal | ReadonlySet<unknown> ? T
  : T extends ReadonlyMap<infer Key, infer Value> ? ReadonlyMap<Read<Key>, Read<Value>>
  : T extends (...args: infer Args) => infer Result ? (...args: Args) => Read<Result>
  : T extends Promise<infer Result> ? Promise<Read<Result>>
  : T extends readonly (infer Item)[] ? readonly Read<Item>[]
  : T extends object ? { [Key in keyof T]: Read<T[Key]> }
  : T;
type Value<Now, Old> = [Now] extends [Old] ? Old : Read<Old>;
type Gone<Now, Old> = Old extends object ? Exclude<keyof Old, Now extends unknown ? keyof Now : never>
  : Exclude<Old, Now>;
declare function a<T>(): T;
`;

/** The names that a file of the snapshot exports. */
function namesIn(module) {
  const text = readFileSync(join(snapshot, `${module}.d.ts`), 'utf8');
  const all = (pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
  return [
    ...all(/^export (?:declare )?(?:const|function|class|type|interface) (\w+)/gm),
    ...all(/^export (?:type )?\{(.+)\}/gm).flatMap((list) => list.match(/\w+(?=,| $)/g)),
    ...all(/^export (?:type )?\* from '(.+)\.js'/gm).flatMap((path) =>
      namesIn(join(dirname(module), path)),
    ),
  ];
}

const generic = new Set(['DocumentFormat', 'Documents', 'Kind', 'Setting']);

function assertions(specifier) {
  const checks = [...new Set(namesIn(entryOf(specifier)))].map((name) => {
    if (promised.includes(`${specifier} ${name}: `)) {
      return `now.${name} satisfies Value<typeof now.${name}, typeof called.${name}>;`;
    }
    const [now, old] = ['now', 'old'].map(
      (side) => `${side}.${name}${generic.has(name) ? '<string>' : ''}`,
    );
    // What a program writes must still fit, or else what it reads must still be there.
    return `a<[${old}] extends [${now}] ? Gone<${now}, ${old}> : ${now}>() satisfies [${old}] extends [${now}] ? never : Value<${now}, ${old}>;`;
  });
  return [
    `import * as now from '${specifier}';`,
    `import type * as old from './old/${entryOf(specifier)}.js';`,
    `import type * as called from './called/${entryOf(specifier)}.js';`,
    prelude,
    ...checks,
  ].join('\n');
}

function useTodaysTypes(folder) {
  for (const [module, [from, ...names]] of Object.entries(madeByTheKit)) {
    const file = join(folder, `${module}.d.ts`);
    let text = readFileSync(file, 'utf8');
    for (const name of names) {
      const today = `export type ${name} = import('@advisor-kit/${from}').${name};`;
      const declaration = new RegExp(`^export (type|interface) ${name}\\b.*(\n[ }].*)*`, 'm');
      text = text.replace(declaration, today);
    }
    writeFileSync(file, text);
  }
}

function compile(project, files) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'nodenext',
    target: 'es2023',
    lib: ['es2023', 'dom'],
    types: ['node'],
    skipDefaultLibCheck: true,
  };
  writeFileSync(
    join(project, 'tsconfig.json'),
    JSON.stringify({ compilerOptions, files: Object.keys(files) }),
  );
  const tsc = join(repositoryRoot, 'node_modules/typescript/bin/tsc');
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc], {
    cwd: project,
    encoding: 'utf8',
  });
  const errors = (stdout + stderr).split(/\n(?! )/).filter(Boolean);
  expect(status === 0).toBe(errors.length === 0);
  // Each error as the name that it is about, with the innermost reasons.
  return errors.map((error) => {
    const [, file, line] = /^(.+)\((\d+),/.exec(error) ?? [];
    const name = /now\.(\w+)/.exec(files[file]?.split('\n')[line - 1] ?? '')?.[1];
    const reasons = error
      .split(/\n +/)
      .slice(-2)
      .map((reason) => reason.replace(/'[^']{90,}'/g, "'…'"));
    return `${file} ${name ?? line}: ${reasons.join(' ')}`;
  });
}

test('every released name fits its 0.1.0 type, and the shipped declarations are complete', () => {
  const project = installBuiltPackages();
  onTestFinished(() => rmSync(project, { recursive: true }));
  for (const copy of ['old', 'called']) cpSync(snapshot, join(project, copy), { recursive: true });
  useTodaysTypes(join(project, 'called'));
  const files = specifiers.map((it) => [`${it.split('/').slice(1).join('-')}.ts`, assertions(it)]);
  // The comparison itself must be able to fail.
  const broken = `${prelude}
    declare const now: { asksMore(a: string, b: string): void; givesLess(): Promise<{ a: 1 }> };
    now.asksMore satisfies Value<typeof now.asksMore, (a: string) => void>;
    now.givesLess satisfies Value<typeof now.givesLess, () => Promise<{ a: 1; b: 2 }>>;`;

  const errors = compile(project, { ...Object.fromEntries(files), 'broken.ts': broken });

  expect(errors.filter((error) => !error.startsWith('broken.ts'))).toEqual([]);
  expect(errors).toHaveLength(2);
});
