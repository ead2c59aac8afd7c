// Bundles the current package's entry points into dist/. Other workspace packages are always
// bundled in, and so is every library that the package does not list under `dependencies`.
//
// Each entry becomes one CommonJS file, which the CLI's `requireCached` starts far faster than Node
// starts modules. What an entry reaches by `import()` is in that file too, and runs only when asked for.
//
//   --library   makes readable modules instead, and ships declarations
//   --landlock  ships the sandbox's launchers, where the package's `imports` expects them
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

/** Making a segmenter takes a third as long as starting Node, and few commands wrap a word that needs one. */
const lateSegmenter: Plugin = {
  name: 'late-segmenter',
  setup: (bundler) =>
    bundler.onLoad({ filter: /fast-wrap-ansi[\\/]lib[\\/]main\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        'new Intl.Segmenter()',
        '{ segment(text) { return (this.made ??= $&).segment(text); } }',
      ),
    })),
};

const library: BuildOptions = {
  format: 'esm',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  minify: false,
  // Bundled CommonJS dependencies still use __filename, and require() for Node's own modules.
  define: { __filename: 'import.meta.filename' },
  banner: {
    js: "const require=process.getBuiltinModule('node:module').createRequire(import.meta.url);",
  },
};

const program: BuildOptions = {
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  minify: true,
  // A script that is run from compiled code cannot use import().
  supported: { 'dynamic-import': false },
  define: { 'import.meta.filename': '__filename', 'import.meta.dirname': '__dirname' },
  logOverride: { 'empty-import-meta': 'error' },
};

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: positionals,
  plugins: [englishZod, lateSegmenter],
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  outdir: 'dist',
  entryNames: '[name]',
  external: Object.keys(dependencies).filter((name) => !name.startsWith('@advisor-kit/')),
  conditions: ['advisor-kit-source'],
  mainFields: ['module', 'main'],
  logLevel: 'warning',
  ...(values.library ? library : program),
  metafile: true,
});
// `requireCached` reads a program as Latin-1, which is quickest, and esbuild leaves other characters
// in regular expressions and tagged templates as they are.
const escaped = (text: string) => `\\u${text.charCodeAt(0).toString(16).padStart(4, '0')}`;
for (const file of values.library ? [] : Object.keys(metafile.outputs)) {
  writeFileSync(file, readFileSync(file, 'utf8').replace(/[\x80-\uffff]/g, escaped));
}
const inputs = Object.keys(metafile.inputs);
for (const arch of values.landlock ? ['arm64', 'x64'] : []) {
  const launcher = createRequire(resolve('../runtime/package.json')).resolve(`#landlock/${arch}`);
  copyFileSync(launcher, `dist/landlock-run-${arch}`);
  inputs.push(launcher);
}
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(inputs));
if (values.library) shipDeclarations(positionals);
