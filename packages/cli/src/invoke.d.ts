import type { Kit } from '@advisor-kit/runtime';
import { flagOf, type Operation } from '@advisor-kit/runtime/system/operation';
export { flagOf };
/** Checks the input and who gives it, then runs the operation. */
export declare function invoke(operation: Operation, given: Record<string, unknown>, kit: Kit): Promise<object>;
