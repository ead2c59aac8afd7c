/** HTML that is known to be safe. Only `html` and `trusted` make it. */
export interface Markup {
  readonly source: string;
}

type Part = Markup | string | number | false | undefined | Part[];

function sourceOf(part: Part): string {
  if (part === false || part === undefined) return '';
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  if (typeof part === 'object') return part.source;
  return String(part).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** Escapes every value that is put into it, so that none can be forgotten. */
export const html = (literals: TemplateStringsArray, ...parts: Part[]): Markup => ({
  source: literals.map((literal, index) => literal + sourceOf(parts[index])).join(''),
});

export const trusted = (source: string): Markup => ({ source });
