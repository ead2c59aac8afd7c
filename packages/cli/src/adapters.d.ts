import { type Kit } from '@advisor-kit/runtime/system/kit';
export * from '@advisor-kit/runtime/agents/registry';
/** A kit through which the runtime and the adapters reach every adapter that is installed. */
export declare const createCliKit: (options: Partial<Kit> & Pick<Kit, 'command'>) => Kit;
