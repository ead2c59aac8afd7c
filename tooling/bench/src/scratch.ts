import {
  createScratch,
  endProcesses,
  type Files,
  processesIn,
  type Scratch,
} from '@advisor-kit/testkit';

/** Gives `work` a home and a project, and leaves nothing of them behind. */
export async function inScratch<T>(work: (scratch: Scratch) => Promise<T>, files?: Files) {
  const scratch = createScratch(files);
  try {
    return await work(scratch);
  } finally {
    await endProcesses(() => processesIn(scratch));
    scratch.remove();
  }
}
