// Gives one review to GitHub as annotations, the job's summary and SARIF. Running the command once for
// each format would pay again for a review that was not whole, and could get other notes.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formats, type PrintedReview } from '@advisor-kit/runtime/review/formats';

const { GITHUB_OUTPUT = '', GITHUB_STEP_SUMMARY = '' } = process.env;
const [folder = ''] = process.argv.slice(2);
const result: PrintedReview | { error: { message: string; remedy: string } } = JSON.parse(
  readFileSync(join(folder, 'review.json'), 'utf8'),
);
const setOutput = (name: string, value: string) =>
  appendFileSync(GITHUB_OUTPUT, `${name}=${value}\n`);

if ('error' in result) {
  const text = `Not reviewed: ${result.error.message}\n${result.error.remedy}`;
  console.log(`::error title=Advisor::${text.replace(/[%\r\n]/g, encodeURIComponent)}`);
  setOutput('outcome', 'not_reviewed');
} else {
  console.log(formats.github(result));
  appendFileSync(GITHUB_STEP_SUMMARY, `${formats.markdown(result)}\n`);
  setOutput('outcome', result.outcome);
  // Code scanning closes every alert that an upload leaves out, also in files that were not read.
  if (!result.problem) {
    const path = join(folder, 'review.sarif');
    writeFileSync(path, formats.sarif(result));
    setOutput('sarif', path);
  }
}
