// Finds what a note quotes. Models change spacing and quote marks, copy a diff's signs and shorten
// with dots, so a quote is compared in pieces.

const squeezed = (text: string) => text.replace(/\\[nrt]|[\s\\'"`]/g, '');

const piecesOf = (quote: string): string[] =>
  quote
    .replace(/^```.*$/gm, '')
    .split('\n')
    .flatMap((line) => line.replace(/^\s*(?:\d+[:|] ?)?[+-]?/, '').split(/\.{3}|…|\[redacted\]/))
    .map(squeezed)
    .filter(Boolean);

const lengthOf = (pieces: string[]) => pieces.join('').length;

function share(pieces: string[], text: string): number {
  return lengthOf(pieces.filter((piece) => text.includes(piece))) / lengthOf(pieces);
}

/** Whether most of the quote is in the text. A quote of nothing but marks is anywhere. */
export const holdsQuote = (text: string, quote: string): boolean =>
  !(share(piecesOf(quote), squeezed(text)) < 0.5);

export interface NumberedLine {
  line: number;
  text: string;
  /** Added or removed by the change under review. */
  changed?: boolean;
}

export const numbered = (text: string): NumberedLine[] =>
  text.split('\n').map((it, at) => ({ line: at + 1, text: it }));

/** The line where the quote starts. The model's own number only chooses between equal matches. */
export function lineOfQuote(
  lines: readonly NumberedLine[],
  quote: string,
  guess?: number,
): number | undefined {
  const pieces = piecesOf(quote);
  const texts = lines.map(({ text }) => squeezed(text));
  const reach = quote.split('\n').length + (/\.{3}|…/.test(quote) ? 20 : 1);
  // A quote may join lines, so its start is sought in a few lines together.
  const from = (at: number) => texts.slice(at, at + reach + 3).join('');
  const first = pieces.find((piece) => texts.join('').includes(piece));
  if (!first) return undefined;
  const matches = lines.flatMap(({ line, changed }, at) => {
    const offset = from(at).indexOf(first);
    const fit = offset >= 0 && offset < (texts[at]?.length ?? 0) ? share(pieces, from(at)) : 0;
    const distance = guess ? Math.abs(line - guess) : Number(!changed);
    return fit >= 0.5 ? [{ line, fit, distance }] : [];
  });
  return matches.sort((a, b) => b.fit - a.fit || a.distance - b.distance)[0]?.line;
}

/** A file as a note names it, without marks around it or a line number after it. */
export function namedFile(file: string): { path: string; line?: number } {
  const name = file.replace(/^[`'"]|[`'"]$/g, '').replace(/^\.\//, '');
  const [suffix = '', line] = /(?::|#L)(\d{1,7})(?:[-:]L?\d{1,7}){0,2}$/.exec(name) ?? [];
  return { path: name.slice(0, name.length - suffix.length), line: Number(line) || undefined };
}

/** Whether the text has the path as a whole name, or as the end of a longer one. */
export function mentionsPath(text: string, path: string): boolean {
  // A bare word such as "path" or "file" is in any text.
  if (!/[./]/.test(path)) return text.includes(`/${path}`);
  return text.split(path).some((after, at) => at > 0 && !/^\w/.test(after));
}
