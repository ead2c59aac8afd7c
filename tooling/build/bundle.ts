// Bundles the current package's entry points into dist/. Other workspace packages are always
// bundled in, and so is every library that the package does not list under `dependencies`.
//
//   --library        keeps the code readable, and ships declarations
//   --commonjs FILE  becomes one CommonJS file, which Node starts faster than a module
//   --landlock       ships the sandbox's launchers, where the package's `imports` expects them
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { shipDeclarations } from './declarations.js';
import { thirdPartyNotices } from './notices.js';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    library: { type: 'boolean', default: false },
    landlock: { type: 'boolean', default: false },
    commonjs: { type: 'string', multiple: true, default: [] },
  },
});
const { dependencies = {} } = JSON.parse(readFileSync('package.json', 'utf8'));

/** The MCP library imports the whole of zod, whose translations every command would then compile. */
const englishZod: Plugin = {
  name: 'english-zod',
  setup: (bundler) =>
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    })),
};

const shared: BuildOptions = {
  plugins: [englishZod],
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
const inputs = Object.keys(metafile.inputs);
for (const arch of values.landlock ? ['arm64', 'x64'] : []) {
  const launcher = createRequire(resolve('../runtime/package.json')).resolve(`#landlock/${arch}`);
  copyFileSync(launcher, `dist/landlock-run-${arch}`);
  inputs.push(launcher);
}
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(inputs));
if (values.library) shipDeclarations(positionals);
