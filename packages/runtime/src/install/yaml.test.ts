import { expect, test } from 'vitest';
import { format } from './yaml.js';

test('a key that is given twice is refused, so that neither value is lost', () => {
  expect(() => format.parse('plugins:\n  enabled: [a]\n  enabled: [b]\n')).toThrow(
    '"enabled" is given twice',
  );
});
