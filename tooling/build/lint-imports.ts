// Refuses an import circle between files, an import from a lower folder of the runtime to a higher
// one, and a relative import that leaves its package. Tests and fixtures may import anything.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';

interface Import {
  from: string;
  to: string;
  isType: boolean;
}

/** The runtime's shared folders, lowest first. Every other folder is a feature, above them all. */
const sharedLayers = [['system'], ['workspace'], ['advisor', 'agents', 'tasks']];

function layerOf(file: string): number {
  const layer = sharedLayers.findIndex((folders) =>
    folders.includes(dirname(file).split('/')[0] ?? ''),
  );
  return layer < 0 ? sharedLayers.length : layer;
}

function importsIn(source: string): Import[] {
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter(
    (file) => /\.c?ts$/.test(file) && !/\.test\.ts$|\b(?:fixtures|generated)\b/.test(file),
  );
  const statement = /(?:\b(import type [^;']*)?from |\bimport\(\s*|\brequire\()'(\.[^']*)\.js'/g;
  return files.flatMap((from) =>
    [...readFileSync(join(source, from), 'utf8').matchAll(statement)].map(([, type, path]) => ({
      from,
      to: join(dirname(from), `${path}.ts`),
      isType: type !== undefined,
    })),
  );
}

/** One circle for each import that closes one, as the files along it. */
function circles(imports: readonly Import[]): string[][] {
  const found: string[][] = [];
  const done = new Set<string>();
  function visit(file: string, path: string[]): void {
    const start = path.indexOf(file);
    if (start >= 0) found.push([...path.slice(start), file]);
    if (start >= 0 || done.has(file)) return;
    for (const { from, to } of imports) if (from === file) visit(to, [...path, file]);
    done.add(file);
  }
  for (const { from } of imports) visit(from, []);
  return found;
}

function faultsIn(name: string): string[] {
  const imports = importsIn(`packages/${name}/src`);
  const goesUp = ({ from, to, isType }: Import) =>
    name === 'runtime' && !isType && layerOf(from) < layerOf(to);
  const describe = ({ from, to }: Import) => `${from} -> ${to}`;
  return [
    ...circles(imports).map((files) => `a circle: ${files.join(' -> ')}`),
    ...imports.filter(goesUp).map((it) => `against the layers: ${describe(it)}`),
    ...imports
      .filter(({ to }) => to.startsWith('../'))
      .map((it) => `out of its package: ${describe(it)}`),
  ].map((fault) => `${name}: ${fault}`);
}

const faults = readdirSync('packages').flatMap(faultsIn);
for (const fault of new Set(faults)) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
