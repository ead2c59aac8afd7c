import type { Round, Tier } from './schema.js';
export interface PlannedTask {
    id: string;
    title: string;
    needs: string[];
    files: string[];
    mechanical: boolean;
    details: string;
}
export interface Task extends PlannedTask {
    state: 'waiting' | 'running' | 'done' | 'escalated';
    tier: Tier;
    attempt: number;
    rounds: Record<Round, number>;
    answers: number;
    consults: number;
    briefing: string[];
    note: string;
    concerns: string[];
}
