import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';
import type { Measure } from '../figure.js';

const folder = join(repositoryRoot, 'skills');
const kilobytesOf = (skill: string) => statSync(join(folder, skill, 'SKILL.md')).size / 1000;

export const measure: Measure = async () => [
  {
    name: "herdr-advisor's SKILL.md",
    value: kilobytesOf('herdr-advisor'),
    unit: 'KB',
    target: 5,
    baseline: { value: 19, source: 'the original herdr-advisor †' },
  },
  {
    name: 'the largest SKILL.md',
    value: Math.max(...readdirSync(folder).map(kilobytesOf)),
    unit: 'KB',
    target: 6,
  },
];
