// Adds up the Vitest JSON reports in a folder.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const [folder] = process.argv.slice(2);
const reports = readdirSync(folder).map((file) => JSON.parse(readFileSync(join(folder, file))));
const total = (field) => reports.reduce((sum, report) => sum + report[field], 0);

// A file that fails to load has no failed test of its own.
const brokenFiles = reports
  .flatMap(({ testResults }) => testResults)
  .filter(({ status }) => status === 'failed')
  .filter(({ assertionResults }) => assertionResults.every(({ status }) => status !== 'failed'));

const failed = total('numFailedTests') + brokenFiles.length;
const skipped = total('numPendingTests');
console.log(
  `${total('numPassedTests')} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`,
);
