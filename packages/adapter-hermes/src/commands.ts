// `/advisor` as typed in Hermes, and the consult tool. `ask` and `lead` run the CLI's own commands.
import { badInput, failed, formatSpend, oneLine, plural } from '@advisor-kit/core';
import { describeNotesByState } from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import { identifier } from '@advisor-kit/core/setting-kinds';
import { type Kit, projectRoot } from '@advisor-kit/runtime';
import {
  addNotes,
  describeStopped,
  testNote,
  turnReviewOff,
} from '@advisor-kit/runtime/review/control';
import { rejectNote } from '@advisor-kit/runtime/review/decisions';
import {
  conversationStatus,
  describeLastReview,
  reviewStatus,
} from '@advisor-kit/runtime/review/status';
import { askArguments, splitWords } from '@advisor-kit/runtime/session/typed-commands';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import * as z from 'zod';
import { cannotLead } from './lead.js';
import { host, scopeOf } from './paths.js';
import {
  changeProfile,
  describeRoute,
  isTrusted,
  openProfile,
  type Profile,
  type Route,
  readPlugins,
  trustRemedy,
  turnOn,
} from './profile.js';
import type { Incoming, Link } from './protocol.js';

const maxCommandLength = 10_000;
const maxListed = 200;
const listTimeoutMs = 20_000;

type Request<Type> = Incoming<Type> & { kit: Kit; link: Link };
type Command = Request<'command'>;

async function execute(kit: Kit, args: string[]): Promise<string> {
  if (!kit.execute) throw new Error('Only the `advisor` command can serve this.');
  return (await kit.execute(args, kit)).text;
}

async function consult({ kit, link, id }: Request<'command' | 'consult'>, args: string[]) {
  const seconds = (await loadSettings(kit))['consult.timeoutSeconds'];
  link.send({ type: 'patience', id, seconds });
  return execute(kit, ['consult', ...args]);
}

export function consultTool(request: Request<'consult'>): Promise<string> {
  const { question, ...fields } = request.arguments;
  const flags = Object.entries(fields).flatMap(([name, given]) =>
    [given]
      .flat()
      .filter((value) => value !== null && value !== false && value !== '')
      .map((value) => (value === true ? `--${name}` : `--${name}=${value}`)),
  );
  const kit: Kit = { ...request.kit, caller: 'agent', workspace: projectRoot(request.cwd) };
  return consult({ ...request, kit }, [...flags, '--', String(question ?? '')]);
}

/** Prose needs no quotes, so it runs to the first flag. A flag's value may have them. */
function proseAndFlags(typed: string): [prose: string, flags: string[]] {
  const start = typed.search(/(?:^|\s)--[a-z]/);
  const prose = (start < 0 ? typed : typed.slice(0, start)).trim();
  return [prose.replace(/^"([^"]*)"$/, '$1'), start < 0 ? [] : splitWords(typed.slice(start))];
}

function lead({ kit, session }: Command, typed: string): Promise<string> {
  if (session === null) throw cannotLead('chat');
  const [prose, flags] = proseAndFlags(typed);
  const own = [...flags, `--session=${session}`];
  const verb = prose.toLowerCase();
  const answer = /^answer(?:\s+|$)(.*)/is.exec(prose)?.[1];
  if (['pause', 'resume', 'stop'].includes(verb)) return execute(kit, ['lead', verb, ...own]);
  if (answer !== undefined) return execute(kit, ['lead', 'answer', ...own, '--', answer]);
  if (verb === 'status' || !typed) return execute(kit, ['status']);
  const goal = prose.replace(/^start$/i, '');
  return execute(kit, ['lead', 'start', ...(goal ? [`--goal=${goal}`] : []), ...own]);
}

/** `profile` is as it stood before the command. */
type Handler = (command: Command & { profile: Profile }, words: string[]) => Promise<string>;

const help = `/advisor [status]               state, model, spend and this conversation's notes
/advisor ask QUESTION [--diff]  ask the advisor yourself
/advisor lead GOAL [FLAGS]      be led to a goal; takes --tasks FILE and --check "COMMAND"
/advisor lead pause | resume | stop | status | answer TEXT
/advisor on | off               review each turn of this profile; off also clears open notes
/advisor model [NAME]           choose the advisor's model; "default" is the agent's own
/advisor provider [NAME]        choose its provider; "default" is the agent's own
/advisor providers              list providers
/advisor models [PROVIDER]      list a provider's models
/advisor test [SEVERITY] [NOTE] send a test note, without calling a model
/advisor reject ID              dismiss a note for good`;

async function trustWarning(home: string, route: Route): Promise<string[]> {
  const plugins = await readPlugins(home).catch(() => undefined);
  if (isTrusted(plugins, route)) return [];
  return [`Hermes will refuse this choice until you allow it. ${trustRemedy(home, route)}`];
}

/** Without a session the command may come from any chat of a gateway, so it quotes no note. */
async function describeNotes({ kit, session }: Command, total: number): Promise<string[]> {
  const here = session === null ? undefined : await conversationStatus(kit, { host, session });
  const others = total - (here?.notes.length ?? 0);
  const where = session === null ? 'in all conversations' : 'in other conversations';
  return [
    here ? `This conversation: ${formatSpend(here.spend)}` : '',
    here ? describeLastReview(here) : '',
    describeNotesByState(here?.notes ?? []),
    others > 0 ? `${plural(others, 'open note')} ${where}.` : '',
    total === 0 ? 'No open notes.' : '',
  ];
}

async function status(command: Command & { profile: Profile }): Promise<string> {
  const { kit, home, session, profile } = command;
  const { on, suspended, conversations, today } = await reviewStatus(kit);
  const ours = conversations.filter(({ scope }) => scope === scopeOf(home));
  const total = ours.flatMap(({ notes }) => notes).length + profile.inherited.length;
  const failures = ours.filter(({ last }) => last?.outcome === 'not_reviewed').length;
  return [
    `Review is ${on.includes(scopeOf(home)) ? 'on' : 'off'}, with ${describeRoute(profile)}.`,
    suspended && `${reviewRules.offVariable} is set, so no model is called.`,
    session !== null && `Session: ${session}`,
    `Today: ${formatSpend(today)}`,
    ...(await describeNotes(command, total)),
    session === null &&
      failures > 0 &&
      `Last turn not reviewed in ${plural(failures, 'conversation')}.`,
    ...(await trustWarning(home, profile)),
  ]
    .filter(Boolean)
    .join('\n');
}

const askHermes = ({ kit, link }: Command, request: Parameters<Link['ask']>[0]) =>
  link.ask(request, listTimeoutMs, kit.signal);

async function list(command: Command, method: 'models' | 'providers', provider = '') {
  const answer = await askHermes(command, { method, provider });
  const choose = `Choose one with /advisor ${method.slice(0, -1)} NAME.`;
  if (!answer || answer.error) {
    const cause = oneLine(answer?.error?.text ?? 'it did not answer', 200);
    throw failed('no_list', `Hermes could not list the ${method}: ${cause}`, choose);
  }
  const names = [...new Set(z.array(z.string()).parse(answer.result))];
  if (names.length === 0)
    return `Hermes knows no ${method} of ${provider || 'this profile'}. ${choose}`;
  const rest = names.length - maxListed;
  const shown = names.slice(0, maxListed).map((name) => oneLine(name, 200));
  return [shown.join(', ') + (rest > 0 ? `, and ${rest} more` : ''), choose].join('\n');
}

function readName(typed: string): string {
  const name = typed.replace(/^(["'`])(.*)\1$/, '$2');
  if (/^(default|inherit|reset|)$/i.test(name)) return '';
  if (identifier.schema.safeParse(name).success) return name;
  throw badInput(
    'bad_name',
    `"${oneLine(typed, 60)}" is not ${identifier.expects}.`,
    'Nothing was changed.',
  );
}

async function choose({ kit, home }: Command, keys: (keyof Route)[], words: string[]) {
  const names = words.length > keys.length ? [words.join(' ')] : words;
  const change = Object.fromEntries(names.map((name, at) => [keys[at], readName(name)]));
  const profile = await changeProfile(kit, home, change);
  const warning = await trustWarning(home, profile);
  return [`The advisor is ${describeRoute(profile)}.`, ...warning].join('\n');
}

const afterFirstWord = (command: Command) => command.arguments.trim().replace(/^\S+\s*/, '');

const handlers: Record<string, Handler> = {
  status,
  ask: (command) => consult(command, askArguments(afterFirstWord(command))),
  lead: (command) => lead(command, afterFirstWord(command)),
  help: async () => help,
  on: ({ kit, home }) => turnOn(kit, home),
  async off({ kit, home }) {
    await changeProfile(kit, home, { inherited: [] });
    return describeStopped(await turnReviewOff(kit, scopeOf(home)));
  },
  async model(command, words) {
    if (words.length > 0) return choose(command, ['model', 'provider'], words);
    const { model, provider } = command.profile;
    const picker = await askHermes(command, { method: 'pick', model, provider });
    return picker?.result ? '' : list(command, 'models', provider);
  },
  provider: (command, words) =>
    words.length > 0 ? choose(command, ['provider'], words) : list(command, 'providers'),
  providers: (command) => list(command, 'providers'),
  models: (command, [provider]) => list(command, 'models', provider ?? command.profile.provider),
  async test({ kit, home, session }, [severity, ...text]) {
    const note = testNote(severity, text.join(' '));
    if (session === null) {
      return 'Nothing was sent: Hermes does not say which conversation a command comes from here.';
    }
    await addNotes(kit, { host, session }, [note], { source: 'test', scope: scopeOf(home) });
    return 'The test note is queued. It starts a turn if Hermes allows that, or else joins your next message.';
  },
  async reject({ kit }, [id]) {
    if (!id) return 'Name the note: /advisor reject ID. /advisor status lists the open ones.';
    return `Rejected ${(await rejectNote(kit, id)).id}.`;
  },
};

export async function runSlashCommand(command: Command): Promise<string> {
  if (command.arguments.length > maxCommandLength) {
    throw badInput('too_long', 'That command is too long.', 'Shorten it.');
  }
  const words = command.arguments.split(/\s+/).filter(Boolean);
  // Only the command's own words ignore case: model names do not.
  const [first = 'status', ...rest] = words[0]?.toLowerCase() === 'config' ? words.slice(1) : words;
  const name = first.toLowerCase();
  const handler = Object.hasOwn(handlers, name) ? handlers[name] : undefined;
  if (!handler) return `There is no command "${oneLine(first, 40)}".\n${help}`;
  return handler({ ...command, profile: await openProfile(command.kit, command.home) }, rest);
}
