import { readRows, type Screen } from '@advisor-kit/core/screens';
import { loadEmulator } from './emulator.js';

/** What a capture of an agent's terminal shows. */
export async function readScreen(kind: string, ansi: string): Promise<Screen> {
  return readRows(kind, (await loadEmulator())(ansi));
}
