// Config files and `config set` both deliver every scalar as text, so each kind reads from text.
import * as z from 'zod';
import { formatCount } from './text.js';

export interface SettingKind<T> {
  /** Completes "KEY must be …". */
  expects: string;
  schema: z.ZodType<T>;
  /** Whether `config set` reads this value as a YAML list or map, instead of as one text. */
  isCollection?(typed: string): boolean;
}

export interface Setting<T> extends SettingKind<T> {
  about: string;
  default: T;
  /**
   * What a project file or an agent gets by asking for `wanted`. Asking for anything but the
   * result is widening. Without this, only the user can set the key.
   */
  tighten?(current: T, wanted: T): T;
}

type Details<T> = Omit<Setting<T>, keyof SettingKind<T>>;

export const setting = <T>(kind: SettingKind<T>, details: Details<NoInfer<T>>): Setting<T> => ({
  ...kind,
  ...details,
});

/** A key without a default, whose value is null until the user sets it. */
export const optionalSetting = <T>(
  kind: SettingKind<T>,
  details: Omit<Details<NoInfer<T> | null>, 'default'>,
): Setting<T | null> => ({ ...kind, ...details, default: null });

export const lower = (current: number, wanted: number): number => Math.min(current, wanted);
export const append = (current: string[], wanted: string[]): string[] => [
  ...new Set([...current, ...wanted]),
];
export const only =
  <T>(strictest: T) =>
  <Value>(current: Value, wanted: Value): Value =>
    (wanted as unknown) === strictest ? wanted : current;

const word = z.string().trim().toLowerCase();

// "1,000" and "1.000" mean different things in different places, so neither is guessed at.
const digits = (pattern: RegExp) =>
  z
    .string()
    .trim()
    .regex(pattern)
    .transform((text) => Number(text.replace(/[$_]/g, '')));

export const wholeNumber = (min: number, max: number): SettingKind<number> => ({
  expects: `a whole number from ${min} to ${max}, written without separators`,
  schema: digits(/^\d[\d_]*(\.0)?$/).pipe(z.int().min(min).max(max)),
});

export const decimal = (max: number): SettingKind<number> => ({
  expects: `a number from 0 to ${max}, such as 2.5`,
  schema: digits(/^\$?(\d+(\.\d+)?|\.\d+)$/).pipe(z.number().max(max)),
});

export const yesOrNo: SettingKind<boolean> = {
  expects: 'true or false',
  schema: word.pipe(z.stringbool()),
};

export const oneOf = <const T extends string>(values: readonly T[]): SettingKind<T> => ({
  expects: `one of ${values.join(', ')}`,
  schema: word.pipe(z.enum(values)),
});

export const text = (limit: number): SettingKind<string> => ({
  expects: `a text of at most ${formatCount(limit)} characters`,
  schema: z.string().trim().min(1).max(limit),
});

/** A model or an effort. It becomes a program's argument, so it cannot start like a flag. */
export const identifier: SettingKind<string> = {
  expects: 'a name of at most 200 characters, without spaces or quotes',
  schema: z
    .string()
    .trim()
    .max(200)
    .regex(/^[\w@~][\w.:/@+~[\]-]*$/, 'must be a name without spaces or quotes'),
};

export const endpoint: SettingKind<string> = {
  expects: 'an http or https address without a password, such as http://localhost:11434/v1',
  schema: z
    .string()
    .trim()
    .max(2000)
    .refine(
      (url) => /^https?:\/\/[^\s/@]+(\/\S*)?$/i.test(url) && URL.canParse(url),
      'must be an http or https address without a password',
    ),
};

/** In `[Ss]ecret[s]` the first bracket closes before the end, so that is no list. */
const looksLikeList = (typed: string) => /^\[.*\]$/s.test(typed) && !/^\[[^[\]"']*\]./s.test(typed);

/** One text stands for a list of one. */
export const listOf = (item: SettingKind<string>, limit: number): SettingKind<string[]> => ({
  expects: `a list of at most ${limit} entries, each ${item.expects}`,
  schema: z.preprocess(
    (value) => (typeof value === 'string' ? [value] : value),
    z.array(item.schema).max(limit),
  ),
  isCollection: looksLikeList,
});

/**
 * `[ -f dist/app.js ]` is the shell's test command. `[ a, b ]` is a list, and so is `[ pytest ]`,
 * which as a test would always pass.
 */
function isShellTest(typed: string): boolean {
  const [first = '', ...words] = typed.replace(/"[^"]*"|'[^']*'/g, 'quoted').split(/\s+/);
  if (!/^\[\[?$/.test(first) || words.some((word) => word.endsWith(','))) return false;
  return words.length > 2 || typed.includes('$');
}

export const commandList = (length: number, limit: number): SettingKind<string[]> => ({
  ...listOf(text(length), limit),
  isCollection: (typed) => looksLikeList(typed) && !isShellTest(typed),
});
