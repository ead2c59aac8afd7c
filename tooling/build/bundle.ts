// Bundles the current package's entry points into dist/. Other workspace packages are always
// bundled in, and so is every library that the package does not list under `dependencies`.
//
//   --library        keeps the code readable, and ships declarations
//   --commonjs FILE  becomes one CommonJS file, which Node starts faster than a module
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { type BuildOptions, build } from 'esbuild';
import { shipDeclarations } from './declarations.js';
import { thirdPartyNotices } from './notices.js';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    library: { type: 'boolean', default: false },
    commonjs: { type: 'string', multiple: true, default: [] },
  },
});
const { dependencies = {} } = JSON.parse(readFileSync('package.json', 'utf8'));
const shared: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  outdir: 'dist',
  entryNames: '[name]',
  external: Object.keys(dependencies).filter((name) => !name.startsWith('@advisor-kit/')),
  minifyWhitespace: !values.library,
  minifySyntax: !values.library,
  conditions: ['advisor-kit-source'],
  mainFields: ['module', 'main'],
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  ...shared,
  metafile: true,
  entryPoints: positionals,
  format: 'esm',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  // Bundled CommonJS dependencies still use __filename, and require() for Node's own modules.
  define: { __filename: 'import.meta.filename' },
  banner: {
    js: "const require=process.getBuiltinModule('node:module').createRequire(import.meta.url);",
  },
});
await build({
  ...shared,
  entryPoints: values.commonjs,
  format: 'cjs',
  minifyIdentifiers: true,
  outExtension: { '.js': '.cjs' },
});
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(Object.keys(metafile.inputs)));
if (values.library) shipDeclarations(positionals);
