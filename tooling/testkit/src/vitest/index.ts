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
