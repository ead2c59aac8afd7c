// Herdr's socket protocol. The schemas have only the fields that the kit uses, so that a newer
// Herdr may add what it likes.
import { createConnection } from 'node:net';
import { createInterface } from 'node:readline';
import { failed, isAdvisorError, messageOf, oneLine } from '@advisor-kit/core';
import * as z from 'zod';

/** Opens one connection for one request, and returns the function that closes it. */
export type Transport = (
  request: { id: string; method: string; params: object },
  listener: {
    /** The reply, and after it each event of a subscription. */
    message(message: unknown): void;
    /** `sent` is false when Herdr got nothing. */
    end(cause: string, sent: boolean): void;
  },
) => () => void;

const maxReplyBytes = 16_000_000;

export function socketTransport(path: string): Transport {
  return (request, listener) => {
    const socket = createConnection(process.platform === 'win32' ? `\\\\.\\pipe\\${path}` : path);
    const end = (cause: string) => listener.end(cause, socket.bytesWritten > 0);
    // Not end(): Herdr takes a half-closed connection as a cancelled request.
    socket.on('connect', () => socket.write(`${JSON.stringify(request)}\n`));
    socket.on('data', () => {
      if (socket.bytesRead > maxReplyBytes) socket.destroy(new Error('the reply is too long'));
    });
    socket.on('close', () => end('the connection closed'));
    socket.on('error', (error) => end(messageOf(error)));
    createInterface({ input: socket, crlfDelay: Number.POSITIVE_INFINITY })
      .on('error', () => socket.destroy())
      .on('line', (line) => {
        try {
          listener.message(JSON.parse(line));
        } catch {
          socket.destroy(new Error('the reply is not JSON'));
        }
      });
    return () => socket.destroy();
  };
}

const optional = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);

/** A pane's record has the same fields as its agent's, without the last four. */
const paneRecord = z
  .object({
    pane_id: z.string(),
    terminal_id: z.string(),
    tab_id: z.string(),
    agent: optional(z.string()),
    agent_status: z.enum(['idle', 'done', 'working', 'blocked', 'unknown']).catch('unknown'),
    agent_session: optional(z.object({ value: z.string() })),
    cwd: optional(z.string()),
    foreground_cwd: optional(z.string()),
    name: optional(z.string()),
    state_change_seq: z.number().catch(0),
    focused: optional(z.boolean()),
    launch_pending: optional(z.boolean()),
    interactive_ready: optional(z.boolean()),
  })
  .transform(({ foreground_cwd, ...pane }) => ({ ...pane, cwd: foreground_cwd ?? pane.cwd }));
export type PaneRecord = z.infer<typeof paneRecord>;

const processRecord = z.object({
  shell_pid: optional(z.number()),
  foreground_process_group_id: optional(z.number()),
  foreground_processes: z
    .array(z.object({ pid: z.number(), argv: z.array(z.string()).catch([]) }))
    .catch([]),
});

const replies = {
  any: z.object({}),
  error: z.object({ error: z.object({ code: z.string(), message: z.string().catch('') }) }),
  pong: z.object({ version: z.string() }),
  pane: z.object({ pane: paneRecord }),
  pluginPane: z.object({ plugin_pane: z.object({ pane: paneRecord }) }),
  agent: z.object({ agent: paneRecord }),
  agents: z.object({ agents: z.array(paneRecord) }),
  processes: z.object({ process_info: processRecord }),
  read: z.object({ read: z.object({ text: z.string() }) }),
  explain: z.object({ explain: z.object({ matched_rule: z.object({ id: z.string() }) }) }),
};

/**
 * The code is `herdr_` and Herdr's own, or one of the client's: `unreachable` (nothing was sent),
 * `no_reply` (the request may have been carried out) and `bad_reply`.
 */
const herdrError = (code: string, message: string) =>
  failed(`herdr_${code}`, message, 'Check that Herdr is running, then run `advisor doctor`.');

/** For `catch`: an error whose code starts with this becomes undefined. */
export const ignoring = (code: string) => (error: unknown) => {
  if (isAdvisorError(error) && error.code.startsWith(code)) return undefined;
  throw error;
};

/** For any refusal by Herdr, or a lost connection. */
export const ignoreHerdrError = ignoring('herdr_');

export type Split = { target_pane_id: string; direction: 'right' | 'down' };
export type Client = ReturnType<typeof createClient>;

/** Every method names its pane: left out, Herdr would use whichever has the user's focus. */
export function createClient(transport: Transport) {
  let requests = 0;
  const requestFor = (method: string, params: object) => ({ id: `k${++requests}`, method, params });

  async function call<T>(method: string, params: object, schema: z.ZodType<T>, seconds = 10) {
    let timer: NodeJS.Timeout | undefined;
    let close = () => {};
    const reply = await new Promise((resolve, reject) => {
      const end = (cause: string, sent: boolean) =>
        reject(herdrError(sent ? 'no_reply' : 'unreachable', `Herdr did not answer: ${cause}.`));
      timer = setTimeout(end, seconds * 1000, `${method} took more than ${seconds} s`, true);
      close = transport(requestFor(method, params), { message: resolve, end });
    }).finally(() => {
      clearTimeout(timer);
      close();
    });
    const { error } = replies.error.safeParse(reply).data ?? {};
    if (error)
      throw herdrError(error.code, `Herdr refused ${method}: ${oneLine(error.message, 300)}`);
    const parsed = schema.safeParse(Object(reply).result);
    if (parsed.success) return parsed.data;
    throw herdrError(
      'bad_reply',
      `Herdr's reply to ${method} has a shape that the kit does not know.`,
    );
  }

  const tryCall = (method: string, params: object) =>
    call(method, params, replies.any).catch(ignoreHerdrError);

  return {
    call: (method: string, params: object) => call(method, params, replies.any),
    /** Undefined when Herdr refuses or does not answer. */
    tryCall,
    ping: () => call('ping', {}, replies.pong),
    pane: async (pane_id: string) => (await call('pane.get', { pane_id }, replies.pane)).pane,
    /** `target` is a pane id or an agent's name. */
    agent: async (target: string) => (await call('agent.get', { target }, replies.agent)).agent,
    agents: async () => (await call('agent.list', {}, replies.agents)).agents,
    processes: async (pane_id: string) =>
      (await call('pane.process_info', { pane_id }, replies.processes)).process_info,
    press: (target: string, key: string) => tryCall('agent.send_keys', { target, keys: [key] }),
    /** Prose can trip Herdr's rules for dialogs, so the user is told which rule matched. */
    async explainBlocked(target: string): Promise<string> {
      const reply = await call('agent.explain', { target }, replies.explain).catch(
        ignoreHerdrError,
      );
      return reply ? ` Its rule "${reply.explain.matched_rule.id}" matched.` : '';
    },
    /** The bottom of the pane with its styles. Never scrolls it. */
    async capture(pane_id: string, lines = 200) {
      const params = { pane_id, source: 'recent', format: 'ansi', lines };
      return (await call('pane.read', params, replies.read)).read.text;
    },
    /** The scrollback as text. This slowly scrolls a full-screen agent: use it once a turn. */
    async scrollback(pane_id: string) {
      const params = { pane_id, source: 'recent_unwrapped', lines: 1000 };
      const reply = await call('pane.read', params, replies.read, 30).catch(ignoreHerdrError);
      return reply?.read.text ?? '';
    },
    /** A shell in half of that pane's room. The focus stays where it is. */
    split: async (params: Split & { cwd: string; env?: Record<string, string> }) =>
      (await call('pane.split', { ...params, focus: false }, replies.pane)).pane,
    openPluginPane: async (params: Split) =>
      (await call('plugin.pane.open', params, replies.pluginPane)).plugin_pane.pane,
    /** Calls `onEvent` at the start and for each event. An event is only a reason to look. */
    watch(pane_id: string, onEvent: () => void) {
      const others = ['pane.agent_detected', 'pane.moved', 'pane.closed', 'pane.exited'];
      const status = { type: 'pane.agent_status_changed', pane_id };
      const subscriptions = [status, ...others.map((type) => ({ type }))];
      const ended = new AbortController();
      const listener = { message: () => onEvent(), end: () => ended.abort() };
      const close = transport(requestFor('events.subscribe', { subscriptions }), listener);
      return { close, isOpen: () => !ended.signal.aborted };
    },
  };
}
