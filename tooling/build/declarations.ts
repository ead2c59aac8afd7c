// Ships the declarations that a package's entry points reach. Those of other workspace packages are
// copied in, as their code is bundled in, because their inner modules are closed to users.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';

const packages = resolve('..');
const tsc = join(import.meta.dirname, '../../node_modules/typescript/bin/tsc');
const specifiers = /(?<=\b(?:from |import ?\(?)["'])(?:\.|@advisor-kit\/)[^"']*/g;

/** A source file without its extension, such as `core/src/pairing`. */
type Module = string;
const moduleAt = (path: string): Module => relative(packages, path).replace(/\.[jt]s$/, '');
const emitted = (module: Module) => join(packages, `${module.replace('src', '.types')}.d.ts`);
const shipped = (module: Module) => join('dist/types', module.replace(/src./, ''));

function resolveModule(specifier: string, from: Module): Module {
  if (specifier.startsWith('.')) return moduleAt(join(packages, dirname(from), specifier));
  const [, folder = '', ...topic] = specifier.split('/');
  return join(folder, 'src', topic.join('/').replace(/^rules\//, 'generated/') || 'index');
}

const link = (fromFolder: string, module: Module) =>
  `./${relative(fromFolder, shipped(module)).replaceAll('\\', '/')}.js`;

export function shipDeclarations(entryPoints: readonly string[]): void {
  rmSync('.types', { recursive: true, force: true });
  execFileSync(process.execPath, [tsc], { stdio: 'inherit' });

  const reached = new Set<Module>();
  for (const entry of entryPoints) {
    // An entry outside src/ only adds wiring, and has the types of its namesake inside.
    const module = moduleAt(resolve('src', basename(entry)));
    reached.add(module);
    writeFileSync(
      `dist/${basename(entry, '.ts')}.d.ts`,
      `export * from '${link('dist', module)}';\n`,
    );
  }
  // A set's iterator also visits what is added on the way.
  for (const module of reached) {
    const folder = dirname(shipped(module));
    const text = readFileSync(emitted(module), 'utf8').replace(specifiers, (specifier) => {
      const target = resolveModule(specifier, module);
      reached.add(target);
      return link(folder, target);
    });
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${shipped(module)}.d.ts`, text);
  }
}
