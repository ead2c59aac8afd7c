import type { ConditionTable, HookCondition } from '../agents/hook-conditions.js';

/** @deprecated Use `HookRow['gates'][number]`. */
export type Gate = HookCondition;
/** @deprecated Only the kit's own launchers pass this table. */
export type GateTable = ConditionTable;
