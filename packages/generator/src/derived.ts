import { formatCaps } from '@advisor-kit/core/budget';
import type { Settings } from '@advisor-kit/core/settings';
import { launchLines } from './launch-lines.js';

/** Values that core's own decisions work out from the rules, so that no template repeats one. */
export function derivedValues(settings: Settings) {
  return {
    headlessLaunch: launchLines(settings, 'headless'),
    interactiveLaunch: launchLines(settings, 'interactive'),
    dayCaps: formatCaps({
      calls: settings['budget.day.calls'],
      tokens: settings['budget.day.tokens'],
      dollars: settings['budget.day.dollars'],
    }),
  };
}
