import type { Migrations } from './migration.js';

export const migrations: Migrations = {
  /** The fields got plainer names. */
  1: ({ awaited, handed, recorded, wakes, rung, served, ...rest }) => ({
    ...rest,
    awaitedPrompt: awaited,
    handedMessage: handed,
    recordedTurn: recorded,
    wakeUps: wakes,
    statusPromptSent: rung,
    waiterRunning: served,
  }),
};
