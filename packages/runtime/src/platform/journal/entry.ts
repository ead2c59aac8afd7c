import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Kit } from '../kit.js';
import { unlessMissing } from '../store/files.js';

export const journalVersion = 1;

export interface JournalEvent {
  /** consult, lead, review, peer, hierarchy or install. */
  mode: string;
  /** What happened, in snake_case. */
  event: string;
  /** The task, lead or conversation that it belongs to. */
  run?: string;
  /** What `advisor log` shows. */
  text: string;
  data?: Record<string, unknown>;
}

export interface JournalEntry extends JournalEvent {
  version: number;
  at: string;
  project: string;
}

export const journalFolder = (kit: Pick<Kit, 'home'>) => join(kit.home, 'journal');
export const segmentPath = (kit: Pick<Kit, 'home'>, segment: number) =>
  join(journalFolder(kit), `${String(segment).padStart(6, '0')}.jsonl`);

/** The segments' numbers, newest first. */
export async function listSegments(kit: Pick<Kit, 'home'>): Promise<number[]> {
  const files = (await unlessMissing(readdir(journalFolder(kit)))) ?? [];
  return files
    .filter((file) => /^\d+\.jsonl$/.test(file))
    .map((file) => Number.parseInt(file, 10))
    .sort((a, b) => b - a);
}
