import { failed, formatCount, messageOf } from '@advisor-kit/core';
import Handlebars from 'handlebars';

const helpers: Record<string, (...args: never[]) => unknown> = {
  add: (a: number, b: number) => a + b,
  count: formatCount,
  join: (items: unknown[], separator: string) => items.join(separator),
  keys: (table: object) => Object.keys(table),
  eq: (a: unknown, b: unknown) => a === b,
  json: (value: unknown) => JSON.stringify(value),
};

/** Strict mode checks `{{value}}` alone, so every helper has to refuse a missing argument itself. */
function createStrictEngine(partials: Record<string, string>) {
  const engine = Handlebars.create();
  for (const [name, helper] of Object.entries({ ...engine.helpers, ...helpers })) {
    engine.registerHelper(name, function (this: unknown, ...args: unknown[]) {
      const result = args.includes(undefined) ? undefined : Reflect.apply(helper, this, args);
      if (result !== undefined) return result;
      const { loc } = args.at(-1) as { loc?: { start: { line: number } } };
      throw new Error(`"${name}" on line ${loc?.start.line} has a missing value`);
    });
  }
  engine.registerPartial(partials);
  return engine;
}

/** Renders Markdown. A value that the data lacks is an error, never an empty gap. */
export function createRenderer(partials: Record<string, string>) {
  const engine = createStrictEngine(partials);
  return (name: string, template: string, data: object): string => {
    try {
      return engine.compile(template, { strict: true, noEscape: true })(data);
    } catch (error) {
      throw failed(
        'bad_template',
        `The template ${name} cannot be rendered: ${messageOf(error)}`,
        'Correct the template, or add the value to the rules in core.',
      );
    }
  };
}
