import { runInNewContext } from 'node:vm';
import { riskRules } from '@advisor-kit/core/rules/risks';
import type { Settings } from '@advisor-kit/core/settings';
import type { RiskFinder } from './hand-out.js';

/** The id of whatever the `riskyPatterns` setting matches. */
export const customRisk = 'custom';
export const riskIds = [...Object.keys(riskRules.risks), customRisk];

export interface RiskMatch {
  id: string;
  /** The clause that matched. */
  quote: string;
}

// How far a pattern looks from its verb, which keeps the work linear in the text.
const reach = 160;

const expand = (pattern: string): string =>
  pattern.replace(/\{([a-zA-Z]+)\}/g, (_, name) => `(?:${expand(riskRules.words[name] ?? '')})`);
const compile = (pattern: string, flags = 'i') => new RegExp(expand(pattern), flags);

const stem = (verb: string) => `${verb.replace(/e$/, '')}${verb.at(-1)}?`;
const participle = (verb: string) =>
  riskRules.participles[verb] ?? `${stem(verb)}ed|${verb.replace(/y$/, 'i')}ed`;

function compileRules() {
  const anyOf = (forms: string[]) => `(?<![\\w./:-])(?:${forms.join('|')})(?![\\w/(-]|[.:]\\w)`;
  return {
    noun: compile(riskRules.noun),
    negation: compile(riskRules.negation),
    excuseEnd: compile(`.*(?:${riskRules.excuseEnd})`),
    description: compile(riskRules.description),
    rehearsal: compile(riskRules.rehearsal),
    live: compile('\\b(?:prod|production)\\b'),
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
    const rehearsed = rules.rehearsal.test(own) && (/dry/i.test(own) || !rules.live.test(own));
    const sameAction = lead.replace(rules.excuseEnd, '');
    const excused =
      rules.negation.test(sameAction) ||
      rules.description.test(rules.live.test(own) ? sameAction : lead);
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
  const named = matches.filter(({ id }) => !riskRules.risks[id]?.lastResort);
  return named.length > 0 ? named : matches;
}

/** The worker's own words that a step is the user's to approve. */
export function findApprovalRequest(text: string): string | undefined {
  const pattern = compile(riskRules.needsApproval);
  return clauses(text).find((clause) => pattern.test(clause));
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

/** The built-in patterns, then those of the user and the project. */
export const riskFinder =
  ({ riskyPatterns }: Pick<Settings, 'riskyPatterns'>): RiskFinder =>
  (text) => [
    ...findRisks(text),
    ...riskyPatterns.flatMap((pattern) => {
      const quote = matchOf(pattern, text);
      return quote ? [{ id: customRisk, quote }] : [];
    }),
  ];
