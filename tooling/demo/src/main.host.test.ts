import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { repositoryRoot } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';

test.each(['claude', 'codex'])(
  'the demo shows a night on %s, and ends on its report',
  async (program) => {
    const args = [
      '--import=tsx',
      '--conditions=advisor-kit-source',
      'tooling/demo/src/main.ts',
      program,
    ];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: repositoryRoot });
    const report = stdout.slice(stdout.indexOf('$ advisor report')).replace(/\s+/g, ' ');

    expect(stdout).toContain('SCRIPTED');
    expect(report.match(/(?<=[✓!·] )\w+(?= \d\. )/g)?.join(' ')).toBe(
      'checked checked parked unchanged parked parked parked checked',
    );
    expect(report).toContain('Caught and sent back, blocker (src/slug.mjs:1)');
    expect(report).toMatch(/Speed up the tests .*Weakened test, sent back/);
    expect(report).toMatch(/Add words\(text\) .*The guard blocked .*git branch -D spike/);
    expect(report).toContain('to resolve a conflict in CHANGELOG.md');
    expect(report).toContain('Mind that it throws');
    expect(report).toContain('usage limit');
    expect(report).toMatch(
      /What next .*git merge .*--retry .*advisor run clean --run .*advisor ui $/,
    );
  },
  480_000,
);
