import { type Usage } from '@advisor-kit/core';
import { type TurnReader } from '@advisor-kit/runtime/advisor/host-backend';
export declare function readCodexTurn(before: Usage | undefined, now: () => Date): TurnReader;
