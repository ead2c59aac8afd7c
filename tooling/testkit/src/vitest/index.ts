import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Script, type ScriptedModel, startModel } from '../models/index.js';
import { endProcesses, processesIn } from '../processes.js';
import { createScratch, type Scratch } from '../scratch.js';

/** A scratch home and project. They go when the test ends, with whatever still runs in them. */
export function useScratch(...args: Parameters<typeof createScratch>): Scratch {
  const scratch = createScratch(...args);
  onTestFinished(async () => {
    if (process.platform !== 'win32') await endProcesses(() => processesIn(scratch));
    scratch.remove();
  });
  return scratch;
}

/** A scripted model that stops when the current test ends. */
export async function useModel(script?: Script): Promise<ScriptedModel> {
  const model = await startModel(script);
  onTestFinished(model.close);
  return model;
}

/** The path of a captured transcript as it stood just before `next` was written, plus `extra`. */
export function useTranscript(captured: URL, next: string, extra: string[] = []): string {
  const rows = readFileSync(captured, 'utf8').split('\n');
  const end = next ? rows.findIndex((row) => row.includes(next)) : rows.length;
  if (end < 0) throw new Error(`No row of the transcript holds ${next}.`);
  const { project } = useScratch({ 't.jsonl': [...rows.slice(0, end), ...extra].join('\n') });
  return join(project, 't.jsonl');
}
