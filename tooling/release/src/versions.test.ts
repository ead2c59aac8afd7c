import { expect, test } from 'vitest';
import { followers, kitVersion, versionIn } from './versions.js';
import { packageFolders } from './workspace.js';

test.each([...followers, ...packageFolders.map((folder) => `packages/${folder}/package.json`)])(
  '%s has the version of the kit',
  (file) => {
    expect(versionIn(file)).toMatch(/^\d+\.\d+\.\d+/);
    expect(versionIn(file)).toBe(kitVersion());
  },
);
