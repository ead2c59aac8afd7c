import type { IBufferCell, IBufferLine, Terminal } from '@xterm/headless';

/** One row of a terminal, without trailing blanks. */
export interface Row {
  text: string;
  /** A letter for each UTF-16 unit: `d` dim, `g` grey, `i` inverse, else `n`. May outrun `text`. */
  styles: string;
  /** The columns that `text` fills. */
  width: number;
}

const least = { columns: 240, rows: 60 };
const most = { columns: 1200, rows: 2000 };
// biome-ignore lint/suspicious/noControlCharactersInRegex: colours take no room on a row
const colours = /\x1b\[[\d;:]{0,64}m/g;

/** Wide and tall enough that no captured row wraps or scrolls away. */
function sizeFor(ansi: string) {
  const lines = ansi.replace(colours, '').split('\n');
  const longest = lines.reduce((length, line) => Math.max(length, line.length), 0);
  return {
    columns: Math.min(most.columns, Math.max(least.columns, longest * 2)),
    rows: Math.min(most.rows, Math.max(least.rows, lines.length)),
  };
}

/** Bright black, the colour cube's middle greys, and the middle of the grey ramp. */
const paletteGreys = new Set([
  8, 59, 102, 145, 238, 239, 240, 241, 242, 243, 244, 245, 246, 247, 248,
]);

function isGrey(cell: IBufferCell): boolean {
  const colour = cell.getFgColor();
  if (!cell.isFgRGB()) return cell.isFgPalette() && paletteGreys.has(colour);
  const level = colour & 0xff;
  return colour === level * 0x010101 && level >= 0x40 && level <= 0xb0;
}

function styleOf(cell: IBufferCell): string {
  if (cell.isInverse()) return 'i';
  if (cell.isDim()) return 'd';
  return isGrey(cell) ? 'g' : 'n';
}

function rowOf(line: IBufferLine, cell: IBufferCell): Row {
  const row = { text: '', styles: '', width: 0 };
  const units = line.translateToString(true).length;
  for (let column = 0; row.text.length < units && column < line.length; column++) {
    line.getCell(column, cell);
    if (cell.getWidth() === 0) continue;
    const characters = cell.getChars().replace('\u00a0', ' ') || ' ';
    row.text += characters;
    row.styles += styleOf(cell).repeat(characters.length);
    if (characters !== ' ') row.width = column + cell.getWidth();
  }
  return { ...row, text: row.text.trimEnd() };
}

function renderOn(terminal: Terminal, ansi: string): Row[] {
  const { columns, rows } = sizeFor(ansi);
  terminal.resize(columns, rows);
  // The public write() finishes on a timer, which would lengthen the gap between look and typing.
  const core = (terminal as unknown as { _core: { writeSync(data: string): void } })._core;
  // Cancels an unfinished sequence, leaves the alternate screen, resets modes and clears.
  core.writeSync(`\x18\x1b[?1049l\x1b[!p\x1b[H\x1b[2J${ansi}`);
  const buffer = terminal.buffer.active;
  const cell = buffer.getNullCell();
  return Array.from({ length: rows }, (_, at) => buffer.getLine(at)).flatMap((line) =>
    line ? [rowOf(line, cell)] : [],
  );
}

let terminal: Terminal | undefined;
/** Most polls see the screen that the last one saw. */
let last: { ansi: string; rows: Row[] } | undefined;

/** The rows that a terminal would show for this capture. */
export async function render(ansi: string): Promise<Row[]> {
  const xterm = await import('@xterm/headless');
  const options = { allowProposedApi: true, convertEol: true, scrollback: 0 };
  terminal ??= new xterm.Terminal({ ...options, logLevel: 'off' });
  if (last?.ansi !== ansi) last = { ansi, rows: renderOn(terminal, ansi) };
  return last.rows;
}
