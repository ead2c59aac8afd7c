import { defaultSettings } from '@advisor-kit/core/settings';
import { createKit } from '@advisor-kit/runtime';
import { changeBetween } from '@advisor-kit/runtime/workspace/change';
import { showChange } from '@advisor-kit/runtime/workspace/show-change';
import { takeSnapshot } from '@advisor-kit/runtime/workspace/snapshot';
import { createScratch } from '@advisor-kit/testkit';
import { type Measure, median } from '../figure.js';

const count = 50_000;
const edited = 20;
const pathOf = (n: number) => `src/${n % 50}/${n % 2500}/${n}.ts`;

export const measure: Measure = async () => {
  const scratch = createScratch();
  try {
    for (let n = 0; n < count; n++) scratch.write({ [pathOf(n)]: `export const n = ${n};\n` });
    scratch.git('add', '--all');
    scratch.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message', 'Add the files');
    const kit = createKit({ env: scratch.env, cwd: scratch.project });
    const started = performance.now();
    const base = await takeSnapshot(kit, defaultSettings);
    const first = performance.now() - started;

    const times: number[] = [];
    for (let round = 0; round < 5; round++) {
      for (let n = 0; n < edited; n++) scratch.write({ [pathOf(n)]: `// Round ${round}\n` });
      const start = performance.now();
      const now = await takeSnapshot(kit, defaultSettings);
      const shown = await showChange(kit, await changeBetween(kit, defaultSettings, base, now));
      times.push(performance.now() - start);
      if (shown.paths.length !== edited) throw new Error(`${shown.paths.length} files were shown.`);
    }
    return [
      {
        name: 'a snapshot and diff of 50,000 files',
        value: median(times),
        unit: 'ms',
        target: 1000,
      },
      { name: 'the first snapshot of them', value: first, unit: 'ms' },
    ];
  } finally {
    scratch.remove();
  }
};
