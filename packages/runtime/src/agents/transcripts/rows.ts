import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { hookRules } from '@advisor-kit/core/hooks';
import { unlessMissing } from '../../platform/store/files.js';

const newline = 10;

/** A file's lines, last first. A missing file has none. */
export async function* rowsFromEnd(
  path: string,
  {
    chunkBytes = 256 * 1024,
    maxBytes = hookRules.transcript.turnBytes,
    rowBytes = hookRules.transcript.rowBytes,
  } = {},
): AsyncGenerator<string> {
  const file = await unlessMissing(open(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0)));
  if (!file) return;
  try {
    const { size } = await file.stat();
    let pieces: Buffer[] = [];
    let length = 0;
    const prepend = (piece: Buffer) => {
      length += piece.length;
      pieces = length > rowBytes ? [] : [piece, ...pieces];
    };
    const take = () => {
      const row = Buffer.concat(pieces).toString();
      pieces = [];
      length = 0;
      return row ? [row] : [];
    };

    let position = size;
    while (position > 0 && size - position < maxBytes) {
      let chunk = Buffer.alloc(Math.min(chunkBytes, position));
      position -= chunk.length;
      await file.read(chunk, 0, chunk.length, position);
      for (let at = chunk.lastIndexOf(newline); at >= 0; at = chunk.lastIndexOf(newline)) {
        prepend(chunk.subarray(at + 1));
        yield* take();
        chunk = chunk.subarray(0, at);
      }
      prepend(chunk);
    }
    if (position === 0) yield* take();
  } finally {
    await file.close();
  }
}
