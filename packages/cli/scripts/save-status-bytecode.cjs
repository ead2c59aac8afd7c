// Runs `status` once on an empty home, so that the saved bytecode covers the functions it calls.
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');

process.env.ADVISOR_HOME = join(__dirname, 'no-such-home');
process.stdout.write = () => true;
const { script, cache } = require('../bin/status.js');
process.on('exit', () => writeFileSync(cache, script.createCachedData()));
