#!/usr/bin/env node
// CommonJS, so that a plain `status` or dry run can run its own small bundle without the module loader.
const line = process.argv
  .slice(2)
  .map((word) => word.replace(/\s/g, '_'))
  .join(' ');
const isDryRun =
  /^run( --tasks (-|[^ -]\S*)| --dry-run| --json)+$/.test(line) &&
  line.includes(' --tasks ') &&
  line.includes(' --dry-run');

if (/^status( --json)?$/.test(line)) require('../dist/quick-status.cjs');
else if (isDryRun) require('../dist/quick-dry-run.cjs');
else import('../dist/main.js');
