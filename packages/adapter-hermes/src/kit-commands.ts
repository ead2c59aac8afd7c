// The consult tool, `/advisor ask` and `/advisor lead`: the CLI's own commands, run in this process.
import { badInput } from '@advisor-kit/core';
import { type Kit, projectRoot } from '@advisor-kit/runtime';
import { loadSettings } from '@advisor-kit/runtime/settings';
import { cannotLead } from './lead.js';
import type { Incoming, Link } from './protocol.js';

type Asked<Type> = Incoming<Type> & { kit: Kit; link: Link };

async function execute(kit: Kit, args: string[]): Promise<string> {
  if (!kit.execute) throw new Error('Only the `advisor` command can serve this.');
  return (await kit.execute(args, kit)).text;
}

async function consult({ kit, link, id }: Asked<'command' | 'consult'>, args: string[]) {
  const seconds = (await loadSettings(kit))['consult.timeoutSeconds'];
  link.send({ type: 'patience', id, seconds });
  return execute(kit, ['consult', ...args]);
}

export function consultTool(asked: Asked<'consult'>): Promise<string> {
  const { question, ...fields } = asked.arguments;
  const flags = Object.entries(fields).flatMap(([name, given]) =>
    [given]
      .flat()
      .filter((value) => value !== null && value !== false && value !== '')
      .map((value) => (value === true ? `--${name}` : `--${name}=${value}`)),
  );
  const kit: Kit = { ...asked.kit, caller: 'agent', workspace: projectRoot(asked.cwd) };
  return consult({ ...asked, kit }, [...flags, '--', String(question ?? '')]);
}

/** Prose needs no quotes, so it runs to the first flag. A flag's value may have them. */
function proseAndFlags(typed: string): [prose: string, flags: string[]] {
  const start = typed.search(/(?:^|\s)--[a-z]/);
  const prose = (start < 0 ? typed : typed.slice(0, start)).trim();
  const words = start < 0 ? [] : (typed.slice(start).match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []);
  const unquoted = (text: string) => text.replace(/"([^"]*)"|'([^']*)'/g, '$1$2');
  return [prose.replace(/^"([^"]*)"$/, '$1'), words.map(unquoted)];
}

/** A question may speak of flags, so all of it is text, but for `--diff` at its end. */
export function ask(asked: Asked<'command'>, typed: string): Promise<string> {
  const question = typed.replace(/\s--diff$/, '');
  if (!question)
    throw badInput('bad_input', 'There is no question.', 'Type /advisor ask QUESTION.');
  return consult(asked, [...(question === typed ? [] : ['--diff']), '--', question]);
}

export function lead({ kit, session }: Asked<'command'>, typed: string): Promise<string> {
  if (session === null) throw cannotLead('chat');
  const [prose, flags] = proseAndFlags(typed);
  const own = [...flags, `--session=${session}`];
  const verb = prose.toLowerCase();
  const answer = /^answer\s+(.+)/is.exec(prose)?.[1];
  if (['pause', 'resume', 'stop'].includes(verb)) return execute(kit, ['lead', verb, ...own]);
  if (answer) return execute(kit, ['lead', 'answer', ...own, '--', answer]);
  if (verb === 'status' || !typed) return execute(kit, ['status']);
  const goal = prose.replace(/^start$/i, '');
  return execute(kit, ['lead', 'start', ...(goal ? [`--goal=${goal}`] : []), ...own]);
}
