#!/usr/bin/env node
// CommonJS, so that a plain `status` can run its own small bundle without the module loader.
if (/^status( --json)?$/.test(process.argv.slice(2).join(' '))) require('../dist/quick-status.cjs');
else import('../dist/main.js');
