// Reads a failed check's output: what tells it from another failure, and what a person should see.
import { keepEnds, oneLine } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';

const failureLine = new RegExp(leadRules.failureLine, 'i');

/** What stays of a failure from one time to the next: no counts, times, ids or passing tests. */
export function failureMark(what: string, output: string): string {
  const lines = output.split('\n').map((line) => oneLine(line, 300));
  const telling = lines.filter((line) => failureLine.test(line));
  const steady = (telling.length > 0 ? telling : lines).map((line) =>
    line.replace(/\b(?:0x)?[\da-f-]{8,}\b|\b\d+(?:\.\d+)?(?:ms|s|m)?\b/gi, '#'),
  );
  return keepEnds([what, ...new Set(steady.sort())].join('\n'), 600);
}

const telling =
  /\b(?:fail(?:ed|ure|s)?|not ok|panic(?:ked)?|fatal|expected|received|actual)\b|(?:error|exception)\b|\bassert|^E {2}|[✗✖×●]/i;
/** A passing test, a count of no failures, a rule, or a frame of a stack. */
const misleading =
  /^\s*(?:[✓✔√]|ok\b|PASS\b|--- PASS|=== RUN|# Subtest|at .*:\d+)|\.\.\. ok$| PASSED\b|^\W*(?:fail(?:ed)?|errors?):? 0\b|\b0 (?:fail|error)|^[-=_*\s]+$/;

/**
 * The lines of a check's output that say what failed, each with the one after it. A runner often
 * ends on timings and counts, so the end is taken only where no line tells.
 */
export function errorPart(output: string, most: number): string {
  // A check that was tried again has printed everything twice.
  const lines = [...new Set(output.split('\n'))].filter((line) => line.trim());
  if (lines.length <= most) return lines.join('\n');
  const tells = (line = '') => telling.test(line) && !misleading.test(line);
  const kept = lines.filter(
    (line, at) => tells(line) || (tells(lines[at - 1]) && !misleading.test(line)),
  );
  return (kept.length > 0 ? kept.slice(0, most) : lines.slice(-most)).join('\n');
}
