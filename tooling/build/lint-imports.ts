// Refuses an import circle, between files or between the top-level folders of a package, and an
// import against the layers. Imports of types count. Tests and fixtures may import anything.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';

type Import = [from: string, to: string];

/** The folders of the runtime, lowest first. None may import from a later line. */
const runtimeLayers = [
  ['platform'],
  ['workspace', 'advisor'],
  ['agents'],
  ['install', 'modes'],
  ['conversation'],
  ['drivers', 'report'],
  ['compat'],
  ['public'],
];

const folderOf = (file: string): string => file.split('/')[0] ?? file;

function importsIn(source: string): Import[] {
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /\.c?ts$/.test(file) && !/\.test\.ts$|\bfixtures\b/.test(file));
  return files.flatMap((file) => {
    const text = readFileSync(join(source, file), 'utf8');
    const found = text.matchAll(/\b(?:from |import |import\(\s*|require\()'(\.[^']*)\.js'/g);
    return [...found].map(([, path]): Import => [file, join(dirname(file), `${path}.ts`)]);
  });
}

/** One circle for each import that closes one, as the imports along it. */
function circles(imports: readonly Import[], nodeOf: (file: string) => string): Import[][] {
  const found: Import[][] = [];
  const done = new Set<string>();
  function visit(node: string, path: Import[]): void {
    const start = path.findIndex(([from]) => nodeOf(from) === node);
    if (start >= 0) found.push(path.slice(start));
    if (start >= 0 || done.has(node)) return;
    const next = new Map(
      imports.filter(([from]) => nodeOf(from) === node).map((it) => [nodeOf(it[1]), it]),
    );
    for (const [to, it] of next) if (to !== node) visit(to, [...path, it]);
    done.add(node);
  }
  for (const [from] of imports) visit(nodeOf(from), []);
  return found;
}

function goesUp(name: string, [from, to]: Import): boolean {
  const [here, there] = [folderOf(from), folderOf(to)];
  if (here === there) return false;
  if (there === 'public' || (there === 'compat' && here !== 'public')) return true;
  if (name !== 'runtime' || here === from) return false;
  const layerOf = (folder: string) => runtimeLayers.findIndex((it) => it.includes(folder));
  return layerOf(here) < layerOf(there);
}

function faultsIn(name: string): string[] {
  const imports = importsIn(`packages/${name}/src`);
  const told = (path: Import[]) => path.map((it) => it.join(' -> ')).join(', ');
  return [
    ...circles(imports, (file) => file).map((it) => `a circle of files: ${told(it)}`),
    ...circles(imports, folderOf).map((it) => `a circle of folders: ${told(it)}`),
    ...imports.filter((it) => goesUp(name, it)).map((it) => `against the layers: ${told([it])}`),
  ].map((fault) => `${name}: ${fault}`);
}

const faults = readdirSync('packages').flatMap(faultsIn);
for (const fault of new Set(faults)) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
