import { expect, test } from 'vitest';
import { errorPart } from './failure-text.js';

const times = (count, line) => Array.from({ length: count }, (_, n) => line.replace('N', n));

test.each([
  [
    'node --test',
    [
      ...times(20, '✔ reports an error for input N (0.2ms)'),
      '✖ rounds to cents (1.1ms)',
      '  AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:',
      '  10.01 !== 10',
      ...times(8, '      at Test.run (node:internal/test_runner/test:N:25)'),
      ...[
        'ℹ tests 21',
        'ℹ pass 20',
        'ℹ fail 1',
        'ℹ cancelled 0',
        'ℹ skipped 0',
        'ℹ duration_ms 48',
      ],
    ],
    '10.01 !== 10',
  ],
  [
    'pytest',
    [
      ...times(20, 'tests/test_cart.py::test_error_N PASSED'),
      '=========== FAILURES ===========',
      '___________ test_total ___________',
      ...times(12, '        cart.add(N)'),
      'E       KeyError: 7',
      ...times(10, 'src/cart_N.py      10      0   100%'),
    ],
    'KeyError: 7',
  ],
  [
    'go test',
    [
      ...times(9, 'ok  	example.com/shop/errors/N	0.01s'),
      '--- FAIL: TestTotal (0.00s)',
      '    cart_test.go:12: got 3, want 4',
      ...times(9, 'ok  	example.com/shop/z/N	0.01s'),
    ],
    'got 3, want 4',
  ],
  ['a tool with words of its own', [...times(20, 'step N'), 'no such table'], 'no such table'],
])('finds the error in the output of %s', (_, lines, cause) => {
  const part = errorPart(lines.join('\n'), 6);
  expect(part).toContain(cause);
  expect(part.split('\n').length).toBeLessThanOrEqual(6);
});
