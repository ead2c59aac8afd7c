import { type Usage } from '@advisor-kit/core';
import { type TurnReader } from '@advisor-kit/runtime/advisor/host-backend';
export declare function readClaudeTurn(before: Usage | undefined, now: () => Date): TurnReader;
