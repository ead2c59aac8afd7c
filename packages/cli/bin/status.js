// Runs the status bundle with the bytecode that the build saved. Another version of Node rejects
// that bytecode, and compiles the source as usual.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const filename = join(__dirname, '../dist/status.cjs');
const cache = `${filename}.bytecode`;
const source = `(function (require, __filename) {${readFileSync(filename, 'utf8')}\n})`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(source, { filename, cachedData });
script.runInThisContext()(require, filename);

module.exports = { script, cache };
