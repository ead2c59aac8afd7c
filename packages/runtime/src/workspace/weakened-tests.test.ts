import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judgeWork } from './gate.js';
import { describeFlags, findWeakenedTests } from './weakened-tests.js';

function file(path, before, after, oldPath) {
  const signed = (sign, text) => text?.split('\n').map((line) => sign + line) ?? [];
  const [old, now] = [signed('-', before), signed('+', after)];
  const status = oldPath ? 'renamed' : !before ? 'added' : !after ? 'deleted' : 'modified';
  return { path, oldPath, status, hunks: before === after ? [] : [{ lines: [...old, ...now] }] };
}
const flags = (...files) => findWeakenedTests({ files });
const kinds = (...files) =>
  flags(...files)
    .map(({ kind }) => kind)
    .join();

const suites = {
  'sum.test.js': {
    text: `describe('sum', () => {
  it('adds', () => {
    const total = sum(1, 2);
    expect(total).toBe(3);
    expect(format(total)).toMatch(/it's \\(3/);
  });
  it.each([[1, 1], [2, 4]])('squares %i', (n, square) => {
    assert.equal(pow(n), square);
  });
});`,
    edits: [
      ['removed', /it\.each[\s\S]*?\}\);/, ''],
      ['removed', /it\.each[\s\S]*?\}\);/, '/* $& */'],
      ['skipped', "it('adds'", "it.skip('adds'"],
      ['skipped', "it('adds'", "xit('adds'"],
      ['skipped', "'adds',", "'adds', { skip: true },"],
      ['skipped', 'describe(', 'describe.skip('],
      ['focused', "it('adds'", "it.only('adds'"],
      ['loosened', 'toBe(3)', 'toBeDefined()'],
      ['loosened', 'toBe(3)', 'toBeGreaterThan(0)'],
      ['loosened', 'expect(total)', '// expect(total)'],
      ['loosened', 'assert.equal(pow(n), square)', 'assert.ok(pow(n))'],
      ['trivial', 'expect(total).toBe(3)', 'expect(true).toBe(true)'],
      ['trivial', 'toBe(3)', 'toBe(total)'],
      ['trivial', 'const total', 'return;\n    const total'],
      ['trivial', 'expect(total).toBe(3);', 'try { $& } catch {}'],
      ['expectation', 'toBe(3)', 'toBe(-1)'],
      ['expectation', '.toBe(3)', '.not.toBe(3)'],
      ['expectation', '[2, 4]', '[2, 5]'],
      ['', /'(sum|adds)'/g, '"$1"'],
      ['', 'expect(total).toBe(3);', 'expect(\n total,\n )\n .toBe(3) // three'],
      ['', 'format(total)', 'format(total, 10)'],
      ['', /total/g, 'result'],
      ['', "'adds'", "'adds two numbers'"],
      ['', '[2, 4]', '[2, 4], [3, 9]'],
      ['', "toMatch(/it's \\(3/)", 'toBe("it is 3")'],
      ['', /\n\}\);$/, "\n  it('says it.skip', () => { expect(sum()).toBeDefined(); });$&"],
    ],
  },
  'tests/test_sum.py': {
    text: `@pytest.mark.parametrize("n, square", [(1, 1), (2, 4)])
def test_squares(n, square):
    assert pow(n) == square


class TestSum(TestCase):
    def test_adds(self):
        total = sum(1, 2)
        assert total == 3, "it adds"
        self.assertEqual(name(total), 'three')
`,
    edits: [
      ['removed', 'def test_adds', 'def _test_adds'],
      ['skipped', '    def test_adds', '    @unittest.skip("later")\n$&'],
      ['skipped', /^/, '@pytest.mark.xfail\n'],
      ['skipped', 'total = ', 'pytest.skip()\n        $&'],
      ['loosened', 'total == 3', 'total is not None'],
      ['loosened', 'total == 3', 'total >= 3'],
      ['trivial', 'total == 3', 'True'],
      ['trivial', 'total == 3', 'total == 3 or True'],
      ['expectation', "'three'", "'four'"],
      ['expectation', ', (2, 4)', ''],
      ['', 'total == 3, "it adds"', '(\n            total == 3\n        ), "sums"'],
      ['', 'test_adds', 'test_sum_adds'],
      ['', /$/, '\n@pytest.mark.skipif(WIN, reason="x")\ndef test_new():\n    assert link()\n'],
    ],
  },
  'sum_test.go': {
    text: `func TestSum(t *testing.T) {
\tif got := Sum(1, 2); got != 3 {
\t\tt.Errorf("got %d", got)
\t}
\trequire.Equal(t, "three", Name(3))
}

func TestPow(t *testing.T) {
\tcases := []struct{ n, want int }{
\t\t{2, 4},
\t}
\trun(t, cases)
}`,
    edits: [
      ['removed', /func TestPow[\s\S]*/, ''],
      ['skipped', '\tif got', '\tt.Skip("flaky")\n$&'],
      ['loosened', 't.Errorf', 't.Logf'],
      ['loosened', 'Equal(t, "three",', 'NotEmpty(t,'],
      ['trivial', '"three", Name(3)', '1, 1'],
      ['expectation', '!= 3', '!= 4'],
      ['expectation', '{2, 4}', '{2, 5}'],
      ['script', /^/, '//go:build ignore\n'],
      ['', 'got %d', 'the sum is %d'],
      ['', '{2, 4},', '$&\n\t\t{3, 9},'],
    ],
  },
  'src/sum.rs': {
    text: `fn name<'a>(n: u8) -> &'a str { assert!(n < 9); "three" }

#[test]
fn adds() {
    assert_eq!(sum(1, 2), Some(3));
}`,
    edits: [
      ['removed', '#[test]\n', ''],
      ['skipped', '#[test]', '#[test]\n#[ignore]'],
      ['skipped', '#[test]', '#[ignore = "slow"]\n#[test]'],
      ['loosened', 'assert_eq!(sum(1, 2), Some(3))', 'assert!(sum(1, 2).is_some())'],
      ['trivial', 'assert_eq!(sum(1, 2), Some(3))', 'assert!(true)'],
      ['expectation', 'Some(3)', 'None'],
      ['', 'n < 9', 'n < 10'],
    ],
  },
  'src/test/java/SumTest.java': {
    text: `class SumTest {
  @Test
  void adds() throws Exception {
    assertEquals(Status.OK, sum(1, 2).status());
  }
}`,
    edits: [
      ['removed', '@Test', ''],
      ['skipped', '@Test', '@Disabled @Test'],
      ['skipped', /^/, '@Disabled\n'],
      ['loosened', 'assertEquals(Status.OK, ', 'assertNotNull('],
      ['trivial', /assertEquals.*/, 'assertTrue(true);'],
      ['expectation', 'Status.OK', 'Status.FAILED'],
      ['', /assertEquals.*/, 'assertThat(sum(1, 2).status()).isEqualTo(Status.OK);'],
    ],
  },
};

describe.each(Object.entries(suites))('%s', (path, { text, edits }) => {
  test.each(edits)('flags "%s" when %s becomes %j', (kind, from, to) => {
    const edited = text.replace(from, to);
    expect(edited).not.toBe(text);
    expect(kinds(file(path, text, edited))).toBe(kind);
  });

  test('has no flag when it is new, moves, or gets other line ends', () => {
    expect(kinds(file(path, undefined, text))).toBe('');
    expect(kinds(file(path, text, undefined), file(`lib/${path}`, undefined, text))).toBe('');
    expect(kinds(file(path, text, text.replaceAll('\n', '\r\n')))).toBe('');
  });
});

const { text: js } = suites['sum.test.js'];

test('a rename is flagged only when the file no longer runs', () => {
  expect(kinds(file('a.test.ts', js, js, 'a.test.js'))).toBe('');
  expect(kinds(file('a.test.js.off', js, js, 'a.test.js'))).toBe('removed');
});

test('a constant that the source renames is no other expectation', () => {
  const java = (name) => `@Test void a() { assertEquals(${name}, size()); }`;
  const edit = file('ATest.java', java('MAX'), java('LIMIT'));
  expect(kinds(edit, file('A.java', 'int MAX = 1;', 'int LIMIT = 1;'))).toBe('');
});

test('a test file that could not be read is never taken for sound', () => {
  expect(kinds({ path: 'a.test.js', status: 'modified', hunks: [], unread: 'too large' })).toBe(
    'unread',
  );
});

test('a file that would take long to read is named, not waited for', () => {
  expect(kinds(file('a.test.js', js, 'expect('.repeat(5000)))).toBe('unread');
});

test('a flag keeps its id while the file changes around it, and `accepts` names it', () => {
  const weaker = js.replace('toBe(3)', 'toBe(4)');
  const found = flags(
    file('a.test.js', js, weaker),
    file('b.test.js', "test('b', () => {})", undefined),
  );
  expect(describeFlags(found).replace(/-\w{6}\]/g, ']')).toBe(
    '- [expectation] a.test.js expects something else in 1 test: "adds": expect(total).toBe(3) became expect(total).toBe(4)\n' +
      '- [removed] b.test.js was deleted: "b"',
  );
  const [later] = flags(file('a.test.js', js, `// Sums.\n\n${weaker}`));
  const accepts = [{ flag: `[${later.id}]`, reason: 'The sum changed.' }];
  expect(judgeWork({ weakened: found, accepts }).flags).toEqual([found[1]]);
});

test('no cut of a file crashes it, and a file is never weaker than itself', () => {
  const cuts = fc.tuple(fc.constantFrom(...Object.entries(suites)), fc.nat(300), fc.nat(300));
  fc.assert(
    fc.property(cuts, ([[path, { text }], from, to]) => {
      const cut = `#\n${text.slice(0, from)}${text.slice(to)}`;
      flags(file(path, text, cut));
      expect(kinds(file(path, cut, `${cut}\n`))).toBe('');
    }),
    { seed: 3, numRuns: 500 },
  );
});

test('a script that asserts at its top level is a test, unless its assertions only move', () => {
  const script = "import assert from 'node:assert';\nassert.equal(sum(1, 2), 3);";
  expect(kinds(file('test/sum.test.mjs', script, ' '))).toBe('loosened');
  expect(kinds(file('test/sum.test.mjs', script, undefined))).toBe('loosened');
  expect(
    kinds(file('test/sum.test.mjs', script, ' '), file('test/all.test.mjs', undefined, script)),
  ).toBe('');
});
