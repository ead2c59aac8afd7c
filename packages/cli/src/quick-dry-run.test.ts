import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

test.each([[[]], [['--json']]])(
  'a plain dry run prints what the whole program does, with %j',
  async (json) => {
    const { advisor } = useScratch({
      'my tasks.md': '- [ ] Parser\n',
      'plan.yaml': 'tasks: [Lexer]',
    });
    const args = [
      'run',
      '--tasks',
      'my tasks.md',
      '--dry-run',
      '--tasks',
      'plan.yaml',
      '--tasks',
      '-',
      ...json,
    ];
    const input = '[{"title": "Docs"}]';
    const { stdout } = await advisor(args, { input });
    expect(stdout).toMatch(/Parser.*Lexer.*Docs/s);
    expect((await advisor([...args, '--check', 'true'], { input })).stdout).toBe(stdout);
  },
);
