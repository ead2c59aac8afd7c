import { messageOf } from '../errors.js';
import { formatCount } from '../text.js';
import { followCommand } from './command.js';
import type { Finding, Inquiry, OwnRules, Surroundings } from './model.js';
import { expressionOf } from './patterns.js';
import { guardRules } from './rules.js';
import { followScript } from './shell.js';

export interface Judgement {
  /** Empty when the command may run. */
  findings: Finding[];
  /** Every program that it would start, as far as that can be told. */
  programs: string[];
  /** Why the command could be judged only by its looks. */
  failure?: string;
}

const { limits, looksRisky } = guardRules;

/** For a command that could not be followed: held if it looks risky, and passed if not. */
export function judgeByLooks(command: string, failure: string): Judgement {
  const finding = {
    kind: 'irreversible',
    reason: `The command looks risky, and the guard could not judge it: ${failure}.`,
    instead: 'Split it into short, plain commands.',
  };
  return {
    findings: expressionOf(looksRisky).test(command) ? [finding] : [],
    programs: [],
    failure,
  };
}

/** What the command line would destroy. No part of it is run. */
export function judgeCommand(
  command: string,
  around: Surroundings,
  own: OwnRules = { hold: [], pass: [] },
): Judgement {
  if (command.length > limits.commandLength) {
    const reason = `The command is longer than the ${formatCount(limits.commandLength)} characters that the guard reads.`;
    const instead = 'Write long text with your file tool, and run a short command.';
    return { findings: [{ kind: 'irreversible', reason, instead }], programs: [] };
  }
  const inquiry: Inquiry = {
    around,
    own,
    findings: [],
    programs: new Set(),
    steps: 0,
    copied: new Set(),
    filtered: new Set(),
    written: new Map(),
    git: { saved: new Set() },
    script: followScript,
    command: followCommand,
  };
  let unfinished: Judgement | undefined;
  try {
    followScript(command, {
      inquiry,
      cwd: around.cwd,
      variables: new Map(),
      functions: new Map(),
      place: 'here',
      context: [],
      inFile: false,
      depth: 0,
    });
  } catch (error) {
    unfinished = judgeByLooks(command, messageOf(error));
  }
  const findings = [...inquiry.findings, ...(unfinished?.findings ?? [])];
  return {
    findings: findings.filter(({ kind }) => !own.pass.includes(kind)),
    programs: [...inquiry.programs],
    failure: unfinished?.failure,
  };
}
