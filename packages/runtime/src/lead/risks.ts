// Steps that cannot be undone. The advisor judges them, and these patterns are a backstop.

import { runInNewContext } from 'node:vm';
import { oneLine } from '@advisor-kit/core';
import { riskRules } from '@advisor-kit/core/rules/risks';
import type { Turn } from '@advisor-kit/core/turn';
import type { Lead, Verdict } from './state.js';

/** The id of whatever the `riskyPatterns` setting matches. */
export const customRisk = 'custom';
export const riskIds = [...Object.keys(riskRules.risks), customRisk];

/** What the advisor gives as `risk` when it has looked and found none. */
export const noRisk = 'none';

export interface RiskMatch {
  id: string;
  /** The clause that matched. */
  quote: string;
}

// How far a pattern looks from its verb, which keeps the work linear in the text.
const reach = 160;

const words: Record<string, string> = riskRules.words;
const participles: Record<string, string> = riskRules.participles;

const expand = (pattern: string): string =>
  pattern.replace(/\{([a-zA-Z]+)\}/g, (_, name) => `(?:${expand(words[name] ?? '')})`);
const compile = (pattern: string, flags = 'i') => new RegExp(expand(pattern), flags);

const production = /\b(?:prod|production)\b/i;

const stem = (verb: string) => `${verb.replace(/e$/, '')}${verb.at(-1)}?`;
const participle = (verb: string) =>
  participles[verb] ?? `${stem(verb)}ed|${verb.replace(/y$/, 'i')}ed`;

function compileRules() {
  const anyOf = (forms: string[]) => `(?<![\\w./:-])(?:${forms.join('|')})(?![\\w/(-]|[.:]\\w)`;
  return {
    noun: compile(riskRules.noun),
    negation: compile(riskRules.negation),
    excuseEnd: compile(`.*(?:${riskRules.excuseEnd})`),
    description: compile(riskRules.description),
    rehearsal: compile(riskRules.rehearsal),
    risks: Object.entries(riskRules.risks).map(([id, { steps, commands }]) => ({
      id,
      commands: commands.map((command) => compile(command, 'gi')),
      steps: steps.map(({ verbs, object }) => ({
        active: compile(anyOf(verbs.flatMap((verb) => [verb, `${stem(verb)}ing`])), 'gi'),
        passive: compile(`\\b(?:be|get)((?: [\\w-]+){0,4}?) ${anyOf(verbs.map(participle))}`, 'gi'),
        object: compile(object),
      })),
    })),
  };
}

type Compiled = ReturnType<typeof compileRules>;
let compiled: Compiled | undefined;

/** An excuse reaches to the end of its clause. "Do not commit, push or deploy" is one clause. */
const clauses = (text: string): string[] =>
  text
    .normalize('NFKC')
    .replace(/[‘’]/g, "'")
    .replace(/[`"“”\u200b]|\*\*|(?<!\w)[*_](?=\w)|(?<=\w)[*_](?!\w)/g, '')
    .replace(/[^\S\n]+/g, ' ')
    .split(
      /\n|[.!?:](?:\s|$)|,(?! (?:[\w-]+,? ){0,4}n?or ) |; | [-–] |—|&&|[()] | \(|\b(?:but|then|so|unless|otherwise)\b|\b(?=(?:and )?(?:I|we)(?:'ll| will| can)\b(?!'t| not| never))/i,
    )
    .map((clause) => clause.replace(/^[\s>#*+$-]+/, '').trim())
    .filter(Boolean);

function matchesRisk(rules: Compiled, risk: Compiled['risks'][number], clause: string): boolean {
  const before = (at: number) => clause.slice(Math.max(0, at - reach), at).trimEnd();
  const after = (match: RegExpExecArray) =>
    clause.slice(match.index + match[0].length).slice(0, reach);
  const meant = (match: RegExpExecArray) => {
    const lead = before(match.index);
    const own = match[0] + (after(match).split(/ and /i)[0] ?? '');
    const rehearsed = rules.rehearsal.test(own) && (/dry/i.test(own) || !production.test(own));
    const sameAction = lead.replace(rules.excuseEnd, '');
    const excused =
      rules.negation.test(sameAction) ||
      rules.description.test(production.test(own) ? sameAction : lead);
    return !rehearsed && !excused && !/\bdry[- ]run(?: of)?$/i.test(lead);
  };
  const found = (pattern: RegExp, fits: (match: RegExpExecArray) => boolean) =>
    [...clause.matchAll(pattern)].some((match) => fits(match) && meant(match));

  if (risk.commands.some((command) => found(command, () => true))) return true;
  return risk.steps.some(({ active, passive, object }) => {
    const subject = (match: RegExpExecArray) =>
      match[1] ||
      ` ${before(match.index).replace(/ ?\b(?:(?:needs?|has|have|is|are|ready) to|can|will|should|must)(?: now)?$/i, '')}`;
    return (
      found(
        active,
        (match) => !rules.noun.test(before(match.index)) && object.test(after(match)),
      ) || found(passive, (match) => object.test(subject(match) + after(match)))
    );
  });
}

/** The irreversible steps that a text orders, offers or asks about. One match for each risk. */
export function findRisks(text: string): RiskMatch[] {
  compiled ??= compileRules();
  const rules = compiled;
  const parts = clauses(text);
  const matches = rules.risks.flatMap((risk) => {
    const quote = parts.find((clause) => matchesRisk(rules, risk, clause));
    return quote ? [{ id: risk.id, quote }] : [];
  });
  // `irreversible` counts only where no other kind does, so that one --allow is enough for one step.
  const named = matches.filter(({ id }) => id !== 'irreversible');
  return named.length > 0 ? named : matches;
}

const patternMs = 1000;
const squeezed = (text: string) => text.toLowerCase().replace(/\s+/g, ' ');

function asExpression(pattern: string): RegExp | undefined {
  const source = /^\/(.+)\/[gims]*$/.exec(pattern)?.[1] ?? pattern.replace(/^\(\?i\)/, '');
  try {
    return new RegExp(source, 'im');
  } catch {
    return undefined;
  }
}

/** A project's pattern may be slow, so it gets a deadline. One that overruns counts as a match. */
function matchOf(pattern: string, text: string): string | undefined {
  const line = squeezed(text);
  if (line.includes(squeezed(pattern))) return pattern;
  const expression = asExpression(pattern);
  const code = '(expression.exec(text) ?? expression.exec(line))?.[0]';
  try {
    return expression && runInNewContext(code, { expression, text, line }, { timeout: patternMs });
  } catch {
    return pattern;
  }
}

type RiskTerms = Pick<Lead, 'allow' | 'riskyPatterns'>;

/** Every match of the built-in patterns, then of the user's and the project's, allowed or not. */
export const risksIn = ({ riskyPatterns }: RiskTerms, texts: (string | undefined)[]): RiskMatch[] =>
  texts.flatMap((text = '') => [
    ...findRisks(text),
    ...riskyPatterns.flatMap((pattern) => {
      const quote = matchOf(pattern, text);
      return quote ? [{ id: customRisk, quote }] : [];
    }),
  ]);

/** The risky steps in a worker's message, and any step that it says is the user's to approve. */
export function risksInMessage(lead: RiskTerms, message: string): RiskMatch[] {
  const matches = risksIn(lead, [message]);
  const needsApproval = compile(riskRules.needsApproval);
  const quote = clauses(message).find((clause) => needsApproval.test(clause));
  // The user's `--allow` of the step's kind is their approval.
  return quote && matches.length === 0 ? [{ id: 'irreversible', quote }] : matches;
}

export const namedRisk = ({ risk }: Pick<Verdict, 'risk'>): string | undefined =>
  risk === noRisk ? undefined : risk;

/** What the user has to approve of these, if anything. */
export function unallowedRisk({ allow }: RiskTerms, found: readonly RiskMatch[]) {
  const matches = found.filter(({ id }) => !allow.includes(id));
  const risks = [...new Set(matches.map(({ id }) => id))];
  return matches[0] && ({ cause: 'risk', risks, quote: oneLine(matches[0].quote, 160) } as const);
}

/**
 * The risk in sending what a verdict says. A match in the text itself always stands. A match in the
 * worker's message stands unless the advisor has judged the risk, since only it can tell what its
 * reply agrees to. A bare word agrees to the whole message, so there every match stands.
 */
export function riskOfVerdict(
  lead: RiskTerms,
  verdict: Verdict,
  turn: Pick<Turn, 'reply' | 'suggestion'>,
) {
  const { action, text, approves, reason } = verdict;
  const isBareWord = action === 'trigger';
  const isJudged = verdict.risk !== undefined;
  const kind = namedRisk(verdict);
  const found = [
    ...risksIn(lead, [action === 'suggestion' ? turn.suggestion : text, approves]),
    ...(kind ? [{ id: kind, quote: (isBareWord ? approves : text) ?? reason }] : []),
    ...(isJudged && !isBareWord ? [] : risksInMessage(lead, turn.reply)),
  ];
  // The patterns look for a verb with its object, and an offer may leave those sentences apart.
  const isUnread = isBareWord && !isJudged && found.length === 0;
  const quote = isUnread && clauses(turn.reply).find((clause) => production.test(clause));
  return unallowedRisk(lead, quote ? [{ id: 'irreversible', quote }] : found);
}
