import runRules from '../generated/run.json' with { type: 'json' };
import { lower, setting, wholeNumber } from './kinds.js';

const seconds = (about: string, value: number) =>
  setting(wholeNumber(1, 86_400), { about, default: value, tighten: lower });

export const runSettings = {
  'run.silenceSeconds': seconds(
    "How long a run's worker may print nothing before it is ended",
    runRules.silenceSeconds,
  ),
  'run.turnSeconds': seconds("The deadline of one turn of a run's worker", runRules.turnSeconds),
  'run.setupSeconds': seconds("The deadline of a run's --setup command", runRules.setupSeconds),
};
