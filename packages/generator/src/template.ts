import { messageOf } from '@advisor-kit/core';
import Handlebars from 'handlebars';

const helpers: Record<string, (...args: never[]) => unknown> = {
  present: (value: unknown) => value ?? undefined,
  join: (items: unknown[], separator: string) => items.join(separator),
  keys: (table: object) => Object.keys(table),
  eq: (a: unknown, b: unknown) => a === b,
  json: (value: unknown) => JSON.stringify(value),
};

/** Strict mode checks `{{value}}` alone, so every helper has to refuse a missing argument itself. */
function createStrictEngine() {
  const engine = Handlebars.create();
  for (const [name, helper] of Object.entries({ ...engine.helpers, ...helpers })) {
    engine.registerHelper(name, function (this: unknown, ...args: unknown[]) {
      const result = args.includes(undefined) ? undefined : Reflect.apply(helper, this, args);
      if (result !== undefined) return result;
      const { loc } = args.at(-1) as { loc?: { start: { line: number } } };
      throw new Error(`a value on line ${loc?.start.line} is missing`);
    });
  }
  return engine;
}

/** Turns `{{value}}` into `{{present value}}`, since strict mode prints null as nothing. */
class RequireValues extends Handlebars.Visitor {
  override MustacheStatement(statement: hbs.AST.MustacheStatement): void {
    if (statement.params.length > 0) return;
    const name = { data: false, depth: 0, parts: ['present'], original: 'present' };
    statement.params = [statement.path];
    statement.path = { type: 'PathExpression', loc: statement.loc, ...name };
  }
}

/** Renders Markdown. A value that the data lacks is an error, never an empty gap. */
export function createRenderer(partials: Record<string, string>) {
  const engine = createStrictEngine();
  function compile(template: string) {
    const tree = engine.parseWithoutProcessing(template);
    new RequireValues().accept(tree);
    return engine.compile(tree, { strict: true, noEscape: true });
  }
  for (const [name, template] of Object.entries(partials)) {
    engine.registerPartial(name, compile(template));
  }

  return (name: string, template: string, data: object): string => {
    try {
      return compile(template)(data);
    } catch (error) {
      throw new Error(`The template ${name} cannot be rendered: ${messageOf(error)}`);
    }
  };
}
