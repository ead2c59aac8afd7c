import type { Task, Verdict } from './state.js';
export type Reading = {
    verdict: Verdict;
} | {
    fault: string;
};
export declare function readVerdict(reply: string, tasks?: readonly Task[]): Reading;
