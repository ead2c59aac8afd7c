import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { useScratch } from '@advisor-kit/testkit/vitest';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeLossily, decodeText, writeWholeFile } from './files.js';

test('any text reads the same as UTF-8, and as UTF-16 behind its mark', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (rest) => {
      const text = `“Café” ${rest}`;
      const utf16 = () => Buffer.from(`\ufeff${text}`, 'utf16le');
      for (const bytes of [
        Buffer.from(text),
        Buffer.from(`\ufeff${text}`),
        utf16(),
        utf16().swap16(),
      ]) {
        expect([decodeText(bytes, 'f'), decodeLossily(bytes)]).toEqual([text, text]);
      }
    }),
  );
});

test('a stray byte is refused with its line, and spoils nothing else of what is only shown', () => {
  const newline = fc.constantFrom('\n', '\r\n', '\r');
  fc.assert(
    fc.property(fc.nat(50), newline, fc.integer({ min: 0x80, max: 0xff }), (lines, end, byte) => {
      const before = `${`données${end}`.repeat(lines)}#`;
      const bytes = Buffer.concat([Buffer.from(before), Buffer.from([byte]), Buffer.from('é')]);
      expect(() => decodeText(bytes, 'f')).toThrow(`f, line ${lines + 1}: `);
      expect(decodeLossily(bytes)).toBe(`${before}\ufffdé`);
    }),
  );
});

test('UTF-16 that is cut short is refused', () => {
  const bytes = Buffer.from('\ufeffa\nbc', 'utf16le').subarray(0, -1);
  expect(() => decodeText(bytes, 'f')).toThrow('f, line 2: ');
});

test('a write goes through a link, even to a missing file, and keeps the mode', async () => {
  const { project } = useScratch();
  const [link, target] = [join(project, 'link'), join(project, 'target')];
  symlinkSync('target', link);
  await writeWholeFile(link, 'one');
  expect(statSync(target).mode & 0o777).toBe(0o600);
  chmodSync(target, 0o644);
  await writeWholeFile(link, 'two');
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect([readFileSync(target, 'utf8'), statSync(target).mode & 0o777]).toEqual(['two', 0o644]);
});
