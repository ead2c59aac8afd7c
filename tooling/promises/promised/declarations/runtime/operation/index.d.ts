import type { ExitCode } from '../../core/index.js';
import type * as z from 'zod';
import type { Kit } from '../kit.js';
export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends object = object> {
    command: string;
    summary: string;
    input: Input;
    positionals?: readonly (keyof z.output<Input> & string)[];
    userOnly?: readonly (keyof z.output<Input> & string)[];
    tool?: {
        name: string;
        readOnly: boolean;
    };
    internal?: boolean;
    run(input: z.output<Input>, kit: Kit): Promise<Output>;
    render(output: Output): string;
    exitCode?(output: Output): ExitCode;
}
export declare function defineOperation<Input extends z.ZodObject, Output extends object>(operation: Operation<Input, Output>): Operation;
