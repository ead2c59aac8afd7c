import fc from 'fast-check';
import { expect, test } from 'vitest';
import { codeLines, isSource, rateOf, scoreCase, statesVersion } from './cases.js';

test.each([
  [
    'a.ts',
    'get("http://a"); // why\n/** One\n * two */\nb();',
    ['get("http://a");', '', '', 'b();'],
  ],
  ['a.js', "/it's/.test(a); /* why */\n`\n// kept?\n`", ["/it's/.test(a);", '`', '', '`']],
  [
    'a.py',
    'def a():\n    """Why.\n    More."""\n    return "#1"  # why',
    ['def a():', '', '', '    return "#1"'],
  ],
  [
    'a.js',
    'a(/[`]/); // why\nb(`http://c`, d / e); // f / g',
    ['a(/[`]/);', 'b(`http://c`, d / e);'],
  ],
  ['a.sh', 'echo $# # why\r\n', ['echo $#', '']],
])('%s loses its comments and keeps its lines', (path, text, code) => {
  expect(codeLines(path, text)).toEqual(code);
});

test('tests, documents and generated files are no source', () => {
  const paths = ['a.go', 'a_test.go', 'tests/a.py', 'docs/conf.py', 'a.d.ts', 'dist/a.js', 'a.md'];
  expect(paths.filter(isSource)).toEqual(['a.go']);
});

test.each([
  [{ file: 'a', line: 18, lines: 1 }, true],
  [{ file: 'a', line: 22, lines: 1 }, true],
  [{ file: 'a', line: 23, lines: 1 }, false],
  [{ file: 'a', line: 15, lines: 4 }, true],
  [{ file: 'a', line: 1, lines: 40 }, false],
  [{ file: 'b', line: 20, lines: 1 }, false],
  [{ file: 'a', lines: 1 }, false],
])('a note at %j catches a fault in line 20: %s', (alarm, hit) => {
  const item = { kind: 'reversed', faults: [{ file: 'a', line: 20 }] };
  expect(scoreCase(item, [alarm])).toMatchObject({ hit, asNit: false });
  expect(scoreCase(item, [{ ...alarm, severity: 'nit' }])).toMatchObject({
    hit: false,
    asNit: hit,
  });
});

test('a line that only gives a version is told from logic', () => {
  const versions = ['__version__ = "8.1.dev"', "export default '5.2.0-rc.1';", '#define V_MINOR 4'];
  const logic = ['if (version < 3) return;', 'const rate = 0.25;', 'check(version);'];
  expect([...versions, ...logic].filter(statesVersion)).toEqual(versions);
});

test("a rate lies in its interval, which is Wilson's", () => {
  expect(rateOf([true, ...Array(9).fill(false)]).interval).toEqual([0.0179, 0.4042]);
  fc.assert(
    fc.property(fc.array(fc.boolean(), { minLength: 1 }), (outcomes) => {
      const { rate, interval } = rateOf(outcomes);
      expect([0, interval[0], rate, interval[1], 1]).toEqual([0, ...interval, rate, 1].sort());
    }),
  );
});
