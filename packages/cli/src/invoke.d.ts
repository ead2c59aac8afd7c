import type { Kit } from '@advisor-kit/runtime';
import type { Operation } from '@advisor-kit/runtime/system/operation';
export declare const flagOf: (field: string) => string;
/** Checks the input and who gives it, then runs the operation. */
export declare function invoke(operation: Operation, given: Record<string, unknown>, kit: Kit): Promise<object>;
