// Judges a turn's work: it is committed, checked on a clean checkout, and shown to the advisor. The
// result is what the attempt does next.
import { oneLine } from '@advisor-kit/core';
import { labelled } from '@advisor-kit/core/advisor';
import type { RaisedNote } from '@advisor-kit/core/notes';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { reviewRules } from '@advisor-kit/core/rules/review';
import { runRules } from '@advisor-kit/core/rules/run';
import type { ToolCall } from '@advisor-kit/core/turn';
import { namedRisk, riskOfVerdict } from '../lead/risks.js';
import { noReason, noteLine } from '../lead/wording.js';
import { pathWithin, realPath } from '../system/project.js';
import { sandboxHint } from '../system/sandbox.js';
import { taskName } from '../tasks/task.js';
import { checkLine, checkReport, type FailedCheck } from '../workspace/check-result.js';
import { errorPart, failureMark } from '../workspace/failure-text.js';
import { judgeWork, seriousNotes } from '../workspace/gate.js';
import { describeFlags } from '../workspace/weakened-tests.js';
import { bullets, section } from './briefing.js';
import { carriedBy, holdsOnlyTests } from './carry.js';
import { checkBranchCommit, checkCommit, commandsFor } from './checks.js';
import { enterPhase, type Job } from './context.js';
import { describeProblem, type Problem } from './problems.js';
import type { Candidate } from './repository.js';
import { type Attempt, type Note, type Setback, stateOf } from './state.js';
import {
  askForVerdict,
  evidenceBetween,
  type Findings,
  riskTerms,
  type Verdict,
} from './verdict.js';
import { describeSetback } from './wording.js';

const { say } = runRules;
/** The most file names that are stored of one attempt. */
const keptFiles = 200;
const keptDecisions = 40;

export type Step = Attempt['next'] | { kind: 'unchanged' } | { kind: 'give_up'; setback: Setback };

const giveUp = (setback: Setback): Step => ({ kind: 'give_up', setback });
const goBack = (...parts: string[]): Step => ({ kind: 'turn', message: parts.join('\n\n') });

export function setbackOfProblem(problem: Problem): Setback {
  if (!('check' in problem))
    return { cause: 'files', problem: problem.cause, paths: problem.paths };
  const { check } = problem;
  const mark = failureMark(checkLine(check), check.output);
  return { cause: 'commit', check, output: oneLine(errorPart(check.output, 4), 300), mark };
}

export function failureParts({ attempt, trees }: Job, failure: FailedCheck): string[] {
  const hint = sandboxHint(trees.sandbox, failure.output);
  return [
    say.checkFailed,
    checkReport(failure),
    ...section(say.ignored, bullets(attempt.ignored)),
    ...(hint
      ? [
          'The sandbox may have refused this. A check can write only to its own tree and to $TMPDIR.',
        ]
      : []),
  ];
}

export async function storeWork(
  job: Job,
  candidate: Candidate | undefined,
  ref: string | undefined,
) {
  const { attempt, repo } = job;
  const old = attempt.ref;
  const { commit, tree, files = [] } = candidate ?? {};
  attempt.commit = commit;
  attempt.tree = tree;
  attempt.ref = ref;
  attempt.files = files.slice(0, keptFiles);
  attempt.fileCount = files.length;
  await job.store.save(job.task);
  if (old && old !== ref) await repo.forget(old);
}

/** A tick in the clone's copy of the task file is no work by itself. Another edit of that file is. */
async function isOnlyATick({ repo, task }: Job, { files, parent, commit }: Candidate) {
  const list = task.source.startsWith('/') && pathWithin(realPath(repo.project), task.source);
  if (!files.every((path) => path === list)) return false;
  const butTicks = ['diff-tree', '-p', '--unified=0', `-I${runRules.tickLine}`, parent, commit];
  return !(await repo.git.bytes(butTicks)).includes('\n@@');
}

type Checked = Pick<Findings, 'failure' | 'mayFail'> & { ifFinished: Step };

/** Where tests come before their code, the checks may fail although the task is finished. */
async function checkWork(job: Job, candidate: Candidate): Promise<Checked> {
  const { run, stored, task, attempt } = job;
  const { slot, carries } = attempt;
  const check = (on: Candidate, commands: string[], mayFail = false) =>
    checkCommit(job, { ...on, commands, slot, mayFail });
  const land = { kind: 'land' } as const;
  const carry = { kind: 'carry' } as const;
  const all = commandsFor(run, [task, ...carriedBy(job, attempt)]);
  const isFollowed = stored.tasks.some(
    (it) => it !== task && ['open', 'active'].includes(stateOf(it)),
  );

  if (isFollowed && holdsOnlyTests(candidate) && !run.redStart) {
    const failure = await check(candidate, all, true);
    return failure ? { failure, mayFail: 'tests', ifFinished: carry } : { ifFinished: land };
  }
  if (!carries) return { failure: await check(candidate, all), ifFinished: land };

  const own = task.check ? await check(candidate, [task.check]) : undefined;
  if (own) return { failure: own, ifFinished: land };
  const failure = await check(candidate, all, true);
  // With no task to follow, this one is asked to make the tests pass before anyone excuses it.
  if (!failure || (!isFollowed && attempt.failedChecks === 0)) return { failure, ifFinished: land };
  const alone = await job.checkouts.apply(candidate, carries.onto);
  if (alone.kind !== 'applied') return { failure, mayFail: 'carried', ifFinished: carry };
  const broken = await check(alone.candidate, run.checks);
  if (broken) return { failure: broken, ifFinished: land };
  return { failure, mayFail: 'carried', ifFinished: { ...land, alone: true } };
}

/** The base may be a commit of the user's that no check has seen, or hold tests that still fail. */
async function checkNoWork(job: Job): Promise<Checked> {
  const { run, task, attempt } = job;
  const { base, carries, slot } = attempt;
  const own = commandsFor(run, [task]).filter((it) => !run.checks.includes(it));
  const failure =
    (await checkBranchCommit(job, carries?.onto ?? base, slot)) ??
    (await checkCommit(job, { commit: base, commands: own, slot }));
  return { failure, ifFinished: { kind: 'unchanged' } };
}

/** A service may have gone down, or a commit of the user's may be red. No task is blamed for that. */
async function giveUpOnChecks(job: Job, check: FailedCheck, attempts: number): Promise<Step> {
  const { run, attempt, waits } = job;
  const commit = attempt.carries?.onto ?? attempt.base;
  const commands = run.redStart ? [] : run.checks;
  const nobody = { ...job, task: undefined, attempt: undefined };
  const onBase = await checkCommit(nobody, { commit, commands, slot: attempt.slot });
  if (onBase) {
    attempt.failedChecks = 0;
    // At a resume its work is put on the tip, where the user may have committed a fix.
    attempt.clone = undefined;
    await job.store.save(job.task);
    throw waits.end({ cause: 'broken_base', check: onBase });
  }
  const mark = failureMark(checkLine(check), check.output);
  return giveUp({
    cause: 'checks',
    check,
    attempts,
    firstError: oneLine(errorPart(check.output, 1), 160) || undefined,
    mark,
  });
}

/** Keeps what the advisor caught with the attempt, each thing once, under its latest fate. */
async function keepNotes({ store, task, attempt }: Job, notes: Note[], fate: 'sent' | 'open') {
  if (notes.length === 0) return;
  const added = notes.map(({ severity, text, file, line, trigger }) => {
    return { severity, text: oneLine(text, leadRules.limits.reason), file, line, trigger, fate };
  });
  const others = attempt.notes.filter(({ text }) => !added.some((it) => it.text === text));
  attempt.notes = [...others, ...added].slice(-leadRules.limits.taskNotes * 2);
  const text = `${taskName(task)}: ${added.map(noteLine).join(' ')}`;
  await store.tell(task, 'task_notes', text, { fate, notes: added });
}

const noteParts = (notes: RaisedNote[]) =>
  section(
    reviewRules.headings.advice,
    bullets(
      notes.map(
        (it) => `${noteLine(it)}${it.trigger ? `\n  Trigger: ${oneLine(it.trigger)}` : ''}`,
      ),
    ),
  );

async function onFinished(job: Job, verdict: Verdict, ifFinished: Step): Promise<Step> {
  const { store, task, attempt } = job;
  const gate = judgeWork(verdict);
  if (gate.result === 'objections' && attempt.rounds < runRules.reviewRounds) {
    const flags = gate.flags.map(({ text }) => text);
    const [first] = gate.notes;
    await keepNotes(job, gate.notes, 'sent');
    const text = `${taskName(task)} goes back: ${first ? noteLine(first) : flags[0]}`;
    await store.tell(task, 'task_returned', text, { round: ++attempt.rounds, flags });
    const parts = [...noteParts(gate.notes), ...section(say.weakened, describeFlags(gate.flags))];
    return goBack(labelled(parts.join('\n\n')));
  }
  // A concern that outlasts its rounds is left to the user, beside work that passes its checks.
  await keepNotes(job, verdict.notes, 'open');
  if (gate.result === 'objections' && gate.blocking) {
    const note = gate.notes.find(({ severity }) => severity === 'blocker');
    const flags = gate.flags.map(({ text }) => text);
    return giveUp(note ? { cause: 'blocker', note } : { cause: 'weakened_tests', flags });
  }
  attempt.accepted = 'accepted' in gate ? gate.accepted : [];
  attempt.summary = verdict.reason;
  attempt.subject = verdict.subject;
  attempt.learned = verdict.learned;
  return ifFinished;
}

async function onPark(job: Job, verdict: Verdict): Promise<Step> {
  await keepNotes(job, seriousNotes(verdict.notes), 'open');
  const text = oneLine(verdict.text || verdict.reason || noReason, leadRules.limits.reason);
  const risk = namedRisk(verdict);
  const risks = risk && !job.run.allow.includes(risk) ? [risk] : undefined;
  const blocks = verdict.blocks?.filter((id) => id !== job.task.id);
  return giveUp({ cause: 'stated', code: risks ? 'risk' : 'question', text, blocks, risks });
}

/** `said` is what the advisor has said since the work last changed. */
async function onAdvice(job: Job, verdict: Verdict, said: string[], failure?: FailedCheck) {
  const { text = '', action, risk: named } = verdict;
  const advice = { action, text, risk: named, reason: verdict.reason ?? noReason };
  const risk = riskOfVerdict(riskTerms(job), advice, { reply: job.attempt.reply ?? '' });
  if (risk) return giveUp(risk);
  const gist = oneLine(text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' '), 300);
  said.push(gist);
  if (said.filter((it) => it === gist).length >= leadRules.repeatLimit)
    return giveUp({ cause: 'repeating', text: oneLine(text, 160) });
  const notes = seriousNotes(verdict.notes);
  await keepNotes(job, notes, 'sent');
  const parts = [text, ...noteParts(notes), ...(failure ? [checkReport(failure)] : [])];
  return goBack(labelled(parts.join('\n\n')));
}

async function keepVerdict({ kit, store, task, attempt }: Job, verdict: Verdict): Promise<void> {
  const { action, text, reason = noReason, requirements, notes, risk, gaps } = verdict;
  const at = kit.now().toISOString();
  const decision = { at, action, reason, text: text && oneLine(text, leadRules.limits.reason) };
  attempt.decisions = [...attempt.decisions, decision].slice(-keptDecisions);
  attempt.requirements = requirements;
  attempt.gaps = gaps;
  const reply = oneLine(attempt.reply ?? '', 300);
  await store.tell(task, 'decision', `${action}: ${reason}`, {
    action,
    reason,
    text,
    reply,
    notes,
    risk,
  });
}

/** What a process remembers of an attempt's turns. It is not worth storing. */
export interface Recent {
  toolCalls: ToolCall[];
  /** Since the work last changed. */
  advice: string[];
  idleTurns: number;
  /** The last turn ended in an error, and a second one in a row ends the attempt. */
  hasErred: boolean;
}

/**
 * A first failure of the checks goes straight back, the last one ends the attempt, and only those
 * between are worth a call. A turn that changed nothing always gets one, as it may hold a question.
 */
export async function judge(job: Job, recent: Recent): Promise<Step> {
  const { settings, store, task, attempt, clone } = job;
  await enterPhase(job, 'checks');
  // Counted only with the step that follows, so that a kill or a wait does not count it twice.
  const failures = attempt.failedChecks + 1;
  const isLast = failures > settings['lead.checkRetries'];
  const collected = await clone.commit({ message: `Unfinished: ${taskName(task)}\n` });
  if (collected.kind === 'refused') {
    const text = describeProblem(collected.problem);
    const setback = setbackOfProblem(collected.problem);
    await store.tell(task, 'commit_refused', describeSetback(setback), { output: text });
    attempt.failedChecks = failures;
    return isLast ? giveUp(setback) : goBack(text);
  }
  const made = collected.kind === 'candidate' ? collected.candidate : undefined;
  const candidate = made && !(await isOnlyATick(job, made)) ? made : undefined;
  if (candidate?.tree === attempt.tree) recent.idleTurns += 1;
  else Object.assign(recent, { advice: [], idleTurns: 0 });
  attempt.ignored = collected.leftOut;
  await storeWork(job, candidate, candidate && clone.ref);

  const checking = candidate ? checkWork(job, candidate) : checkNoWork(job);
  const { base: from } = attempt;
  const reading = evidenceBetween(job, { from, to: candidate?.commit ?? from });
  // If one fails, the other must still end before its folder can be removed.
  await Promise.allSettled([checking, reading]);
  const [checked, evidence] = [await checking, await reading];
  const failure = checked.mayFail ? undefined : checked.failure;
  if (failure && candidate && isLast) return giveUpOnChecks(job, failure, failures);
  if (failure && candidate && failures === 1) {
    attempt.failedChecks = failures;
    return goBack(...failureParts(job, failure));
  }

  await enterPhase(job, 'review');
  const findings = { ...checked, evidence, commit: candidate?.commit, toolCalls: recent.toolCalls };
  const verdict = await askForVerdict(job, findings);
  await keepVerdict(job, verdict);
  if (verdict.action === 'park' || verdict.action === 'hold') return onPark(job, verdict);
  if (failure && (candidate || verdict.action !== 'answer')) {
    if (isLast) return giveUpOnChecks(job, failure, failures);
    attempt.failedChecks = failures;
  }
  if (verdict.action !== 'finished') return onAdvice(job, verdict, recent.advice, checked.failure);
  return failure
    ? goBack(...failureParts(job, failure))
    : onFinished(job, verdict, checked.ifFinished);
}
