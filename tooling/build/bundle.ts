// Bundles the current package's entry points into dist/, with no runtime dependencies.
// A `--commonjs` entry becomes one CommonJS file, which Node starts faster than a module.
import { rmSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { type BuildOptions, build } from 'esbuild';
import { thirdPartyNotices } from './notices.js';

const { positionals: modules, values } = parseArgs({
  allowPositionals: true,
  options: { commonjs: { type: 'string', multiple: true, default: [] } },
});
const shared: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  outdir: 'dist',
  entryNames: '[name]',
  minifyWhitespace: true,
  minifySyntax: true,
  conditions: ['advisor-kit-source'],
  mainFields: ['module', 'main'],
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  ...shared,
  metafile: true,
  entryPoints: modules,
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
