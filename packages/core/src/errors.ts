export const exitCodes = { done: 0, failed: 1, badInput: 2, stoppedByRule: 3 } as const;
export type ExitCode = (typeof exitCodes)[keyof typeof exitCodes];

export interface Problem {
  /** Stable and snake_case, for programs. */
  code: string;
  /** The cause, as a sentence. */
  message: string;
  /** What the user can do about it. */
  remedy: string;
}

/** The one error that users are meant to see. Anything else that is thrown is a bug. */
export class AdvisorError extends Error implements Problem {
  override readonly name = 'AdvisorError';
  readonly code: string;
  readonly remedy: string;
  readonly exitCode: ExitCode;

  constructor(problem: Problem, exitCode: ExitCode) {
    super(problem.message);
    this.code = problem.code;
    this.remedy = problem.remedy;
    this.exitCode = exitCode;
  }

  /** Each package's bundle has its own copy of this class, and `instanceof` must hold across them. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return isAdvisorError(value);
  }
}

export function isAdvisorError(error: unknown): error is AdvisorError {
  return error instanceof Error && error.name === 'AdvisorError';
}

const errorWith = (exitCode: ExitCode) => (code: string, message: string, remedy: string) =>
  new AdvisorError({ code, message, remedy }, exitCode);

export const failed = errorWith(exitCodes.failed);
export const badInput = errorWith(exitCodes.badInput);
export const stoppedByRule = errorWith(exitCodes.stoppedByRule);

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** The `code` of a system error, such as ENOENT. */
export const errorCodeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error ? String(error.code) : undefined;

/** An error as one line for the user, with its remedy where it has one. */
export const describeError = (error: unknown): string =>
  isAdvisorError(error) ? `${error.message} ${error.remedy}` : messageOf(error);

const shortages = new Set(['ENOSPC', 'EDQUOT', 'EROFS', 'EIO', 'EMFILE', 'ENFILE', 'ENOMEM']);

/** The machine lacks something that may come back, such as room on the disk. */
export const isResourceError = (error: unknown): boolean => shortages.has(errorCodeOf(error) ?? '');
