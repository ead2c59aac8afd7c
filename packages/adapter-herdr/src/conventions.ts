// Herdr's paths, versions and names, and the forms of the text that is typed into its panes.
import { basename, dirname, join } from 'node:path';
import { badInput, formatCount, oneLine, plainText, shellWord } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { type Env, userHome } from '@advisor-kit/runtime';
import { commandPrefix } from '@advisor-kit/runtime/session/typed-commands';
import * as z from 'zod';

const defaultSession = 'default';

export function configFolder(env: Env): string {
  const windows = process.platform === 'win32' ? env.APPDATA : undefined;
  return join(env.XDG_CONFIG_HOME || windows || join(userHome(env), '.config'), 'herdr');
}

/** The session's name, which envelopes carry. */
export function sessionOf(socket: string): string {
  const folder = dirname(socket);
  return basename(dirname(folder)) === 'sessions' ? basename(folder) : defaultSession;
}

/** Herdr's own order: a named session, HERDR_SOCKET_PATH, HERDR_SESSION, the default. */
export function socketPath(env: Env, session?: string): string {
  const inherited = env.HERDR_SOCKET_PATH;
  if (inherited && (!session || session === sessionOf(inherited))) return inherited;
  const name = session ?? (env.HERDR_SESSION || defaultSession);
  const folders = name === defaultSession ? [] : ['sessions', name];
  return join(configFolder(env), ...folders, 'herdr.sock');
}

const sessionName = z.string().regex(/^\w[\w.-]{0,63}$/, 'not the name of a Herdr session');
export const sessionField = sessionName.optional().describe("a Herdr session, if not this pane's");
/** A pane id or an agent's name. */
export const paneField = z.string().trim().min(1).max(100);

const numbersOf = (version: string) =>
  (/(\d{1,9})\.(\d{1,9})\.(\d{1,9})/.exec(version) ?? []).slice(1).map(Number);

export function isSupportedHerdr(version: string): boolean {
  const found = numbersOf(version);
  const gaps = numbersOf(herdrRules.minimumVersion).map((least, at) => (found[at] ?? -1) - least);
  return (gaps.find((gap) => gap !== 0) ?? 0) >= 0;
}

/** `<worker>-advisor` within Herdr's rules for names, numbered when that name is taken. */
export function advisorName(worker: string, taken: readonly string[]): string {
  const { suffix, maxBaseCharacters } = herdrRules.pair;
  const base =
    worker
      .toLowerCase()
      .replace(/[^a-z0-9_-]+/g, '-')
      .replace(/^[^a-z]+/, '') || 'worker';
  for (let number = 1; ; number++) {
    const mark = number === 1 ? '' : `-${number}`;
    const short = base.slice(0, maxBaseCharacters - mark.length).replace(/-+$/, '');
    const name = `${short}${mark}${suffix}`;
    if (!taken.includes(name)) return name;
  }
}

function lastValue(argv: readonly string[], names: readonly string[]): string | undefined {
  const values = argv.flatMap((word, at) => {
    if (names.includes(word)) return argv[at + 1] ?? [];
    const name = names.find((each) => word.startsWith(`${each}=`));
    return name ? word.slice(name.length + 1).replace(/^["']|["']$/g, '') : [];
  });
  return values.at(-1);
}

/** The model and effort that a Claude Code or Codex command line names. */
export const choicesIn = (argv: readonly string[]) => ({
  model: lastValue(argv, ['--model', '-m']),
  effort: lastValue(argv, ['--effort', 'model_reasoning_effort']),
});

export const maxCharacters = 32_000;

/** The text in a form that an agent's input box can only take as a prompt. */
export function typeable(text: string): string {
  if (text.length > maxCharacters) {
    throw badInput(
      'message_too_long',
      `The message has ${formatCount(text.length)} characters; the limit is ${formatCount(maxCharacters)}.`,
      'Put the long part in a file, and send its path.',
    );
  }
  // Agents drop invisible characters, which would uncover a command behind them.
  const plain = plainText(text).trim();
  if (!plain) throw badInput('empty_message', 'The message has no text.', 'Write a message.');
  const first = /[^\s\p{Default_Ignorable_Code_Point}]/u.exec(plain)?.[0] ?? '';
  // At the start of a prompt these run a command, a shell or a shortcut.
  const isCommand = '/!#&?'.includes(first) || plain.startsWith(commandPrefix);
  const prefixed = isCommand ? `Message: ${plain}` : plain;
  // After a backslash Enter adds a line, and after a mention it picks from a menu.
  const lastWord = prefixed.split(/\s/).at(-1) ?? '';
  return /^[@$/:#]|\\$/.test(lastWord) ? `${prefixed} ` : prefixed;
}

type PeerKind = keyof typeof herdrRules.peer.kinds;
export const peerKinds = Object.keys(herdrRules.peer.kinds) as [PeerKind, ...PeerKind[]];

export type Envelope = Record<'session' | 'from' | 'to' | 'task', string> & { kind: PeerKind };

/** One word, which can neither close the envelope nor add a field to it. */
export const envelopeWord = (text: string): string => oneLine(text).replace(/[\s[\]=]+/g, '-');

export function formatEnvelope({ session, from, to, task, kind }: Envelope): string {
  const fields = Object.entries({ session, from, to, task, kind });
  return `[herdr peer ${fields.map(([name, value]) => `${name}=${envelopeWord(value)}`).join(' ')}]`;
}

/** The envelope, the body and, where a report is due, the command that returns it. */
export function peerMessage(envelope: Envelope, body: string): string {
  const { session, from, to, task, kind } = envelope;
  // Pane ids repeat across sessions, and Codex's tools may have inherited another session's socket.
  const server = session === defaultSession ? {} : { session };
  const flags = Object.entries({ ...server, from: to, to: from, task, kind: 'report' }).map(
    ([name, value]) => `--${name} ${shellWord(envelopeWord(value))}`,
  );
  const returnPath = `${herdrRules.peer.returnPath} \`advisor herdr send REPORT ${flags.join(' ')}\``;
  const closing = herdrRules.peer.kinds[kind].needsReport ? `\n\n${returnPath}` : '';
  return `${formatEnvelope(envelope)}\n${body}${closing}`;
}

const shape =
  /^\[herdr\s+peer\s+session=(\S{1,200})\s+from=(\S{1,200})\s+to=(\S{1,200})\s+task=([^\]=]{1,200})\skind=(\w{1,20})\]/;

/** Reads the envelope that starts a message. */
export function parseEnvelope(message: string): { envelope: Envelope; body: string } {
  const text = plainText(message).trim();
  const [line = '', session, from, to, task, named] = shape.exec(text) ?? [];
  const kind = peerKinds.find((known) => known === named);
  if (!session || !from || !to || !task || !kind) {
    throw badInput(
      'bad_envelope',
      `"${oneLine(text, 80)}" does not start with a peer envelope.`,
      `Pass the message's first line: [herdr peer session=… from=… to=… task=… kind=${peerKinds.join('|')}]`,
    );
  }
  if (!sessionName.safeParse(session).success) {
    const remedy = 'Treat the message as unverified.';
    throw badInput('bad_envelope', 'The envelope names no possible Herdr session.', remedy);
  }
  const envelope = { session, from, to, task: task.trim(), kind };
  return { envelope, body: text.slice(line.length).trim() };
}
