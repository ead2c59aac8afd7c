import { createConnection } from 'node:net';
import { failed, isAdvisorError, messageOf, oneLine } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import * as z from 'zod';

// Only the fields that the kit uses, so that a newer Herdr may add what it likes.

const optional = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);
const text = optional(z.string());

export const paneRecord = z.object({
  pane_id: z.string(),
  terminal_id: z.string(),
  workspace_id: z.string(),
  tab_id: z.string(),
  agent: text,
  agent_status: z.enum(['idle', 'done', 'working', 'blocked', 'unknown']).catch('unknown'),
  agent_session: optional(z.object({ kind: z.string(), value: z.string() })),
  cwd: text,
  foreground_cwd: text,
});

export const agentRecord = paneRecord.extend({
  name: text,
  state_change_seq: z.number().catch(0),
  launch_pending: optional(z.boolean()),
  interactive_ready: optional(z.boolean()),
});

export const processRecord = z.object({
  shell_pid: optional(z.number()),
  foreground_process_group_id: optional(z.number()),
  foreground_processes: z
    .array(z.object({ pid: z.number(), argv: z.array(z.string()).catch([]) }))
    .catch([]),
});

export type PaneRecord = z.infer<typeof paneRecord>;
export type AgentRecord = z.infer<typeof agentRecord>;
export type ProcessRecord = z.infer<typeof processRecord>;

export const folderOf = (pane: PaneRecord): string | undefined => pane.foreground_cwd ?? pane.cwd;

export interface Request {
  id: string;
  method: string;
  params: object;
}

export interface Listener {
  /** The reply, and after it each event of a subscription. */
  message(message: unknown): void;
  /** Called once, unless the caller closed first. `sent` is false when Herdr got nothing. */
  end(cause: string, sent: boolean): void;
}

/** Opens one connection for one request, and returns the function that closes it. */
export type Transport = (request: Request, listener: Listener) => () => void;

const maxLineCharacters = 16_000_000;

export function socketTransport(path: string): Transport {
  return (request, listener) => {
    const socket = createConnection(process.platform === 'win32' ? `\\\\.\\pipe\\${path}` : path);
    let sent = false;
    let open = true;
    let pending = '';
    const close = () => {
      open = false;
      socket.destroy();
    };
    const end = (cause: string) => {
      if (!open) return;
      close();
      listener.end(cause, sent);
    };
    const receive = (line: string) => {
      let message: unknown;
      try {
        message = JSON.parse(line);
      } catch {
        return end('the reply is not JSON');
      }
      listener.message(message);
    };

    socket.setEncoding('utf8');
    socket.on('connect', () => {
      sent = true;
      // Not end(): Herdr takes a half-closed connection as a cancelled request.
      socket.write(`${JSON.stringify(request)}\n`);
    });
    socket.on('data', (chunk: string) => {
      const lines = chunk.split('\n');
      lines[0] = pending + lines[0];
      pending = lines.pop() ?? '';
      for (const line of lines) if (open && line.trim()) receive(line);
      if (pending.length > maxLineCharacters) end('the reply is too long');
    });
    socket.on('error', (error) => end(messageOf(error)));
    socket.on('close', () => end('the connection closed'));
    return close;
  };
}

export type Client = ReturnType<typeof createClient>;

export interface Split {
  target_pane_id: string;
  direction: 'right' | 'down';
}

const prefix = 'herdr_';
const remedy = 'Check that Herdr is running, then run `advisor doctor`.';
const replySchema = z.object({
  result: z.unknown().optional(),
  error: z.object({ code: z.string(), message: z.string().catch('') }).optional(),
});

/**
 * Herdr's own error code, or one of the client's: `unreachable` (nothing was sent), `no_reply`
 * (the request may have been carried out) and `bad_reply`.
 */
export const herdrCodeOf = (error: unknown): string | undefined =>
  isAdvisorError(error) && error.code.startsWith(prefix)
    ? error.code.slice(prefix.length)
    : undefined;

/** For `catch`: any refusal by Herdr, or a lost connection, becomes undefined. */
export function ignoreHerdrError(error: unknown): undefined {
  if (herdrCodeOf(error) === undefined) throw error;
  return undefined;
}

const problem = (code: string, message: string) => failed(prefix + code, message, remedy);

function resultOf<T>(method: string, message: unknown, schema: z.ZodType<T>): T {
  const { result, error } = replySchema.safeParse(message).data ?? {};
  if (error) throw problem(error.code, `Herdr refused ${method}: ${oneLine(error.message, 300)}`);
  const parsed = schema.safeParse(result);
  if (parsed.success) return parsed.data;
  throw problem('bad_reply', `Herdr's reply to ${method} has a shape that the kit does not know.`);
}

const anything = z.looseObject({});
const pong = z.object({ version: z.string(), protocol: z.number().optional() });
const onePane = z.object({ pane: paneRecord });
const pluginPane = z.object({ plugin_pane: onePane });
const oneAgent = z.object({ agent: agentRecord });
const allAgents = z.object({ agents: z.array(agentRecord) });
const processes = z.object({ process_info: processRecord });
const read = z.object({ read: z.object({ text: z.string() }) });
const explanation = z.object({
  explain: z.object({ matched_rule: z.object({ id: z.string() }).nullish() }),
});

/** Every method names its pane: left out, Herdr would use whichever has the user's focus. */
export function createClient(transport: Transport) {
  let requests = 0;
  const requestFor = (method: string, params: object) => ({ id: `k${++requests}`, method, params });

  async function call<T>(
    method: string,
    params: object,
    schema: z.ZodType<T>,
    seconds = herdrRules.requestSeconds,
  ): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    let close = () => {};
    try {
      const message = await new Promise((resolve, reject) => {
        const end = (cause: string, sent: boolean) =>
          reject(problem(sent ? 'no_reply' : 'unreachable', `Herdr did not answer: ${cause}.`));
        timer = setTimeout(end, seconds * 1000, `${method} took more than ${seconds} s`, true);
        close = transport(requestFor(method, params), { message: resolve, end });
      });
      return resultOf(method, message, schema);
    } finally {
      clearTimeout(timer);
      close();
    }
  }

  return {
    /** For methods that have no function here. */
    call: (method: string, params: object) => call(method, params, anything),
    ping: () => call('ping', {}, pong),
    pane: async (pane_id: string) => (await call('pane.get', { pane_id }, onePane)).pane,
    /** `target` is a pane id or an agent's name. */
    agent: async (target: string) => (await call('agent.get', { target }, oneAgent)).agent,
    agents: async () => (await call('agent.list', {}, allAgents)).agents,
    processes: async (pane_id: string) =>
      (await call('pane.process_info', { pane_id }, processes)).process_info,
    /** The rule that gave the agent its status. Undefined when Herdr only guessed. */
    matchedRule: async (target: string) =>
      (await call('agent.explain', { target }, explanation)).explain.matched_rule?.id,
    /** The bottom of the pane with its styles. Never scrolls it. */
    async capture(pane_id: string, lines = herdrRules.lookRows) {
      const params = { pane_id, source: 'recent', format: 'ansi', lines };
      return (await call('pane.read', params, read)).read.text;
    },
    /** The scrollback as text. This visibly scrolls a full-screen agent: use it once a turn. */
    async deepRead(pane_id: string) {
      const params = { pane_id, source: 'recent_unwrapped', lines: herdrRules.deepReadRows };
      return (await call('pane.read', params, read, herdrRules.deepReadSeconds)).read.text;
    },
    /** A shell in half of that pane's room. The focus stays where it is. */
    split: async (params: Split & { cwd: string; env?: Record<string, string> }) =>
      (await call('pane.split', { ...params, focus: false }, onePane)).pane,
    openPluginPane: async (params: Split) =>
      (await call('plugin.pane.open', params, pluginPane)).plugin_pane.pane,
    closePane: (pane_id: string) => call('pane.close', { pane_id }, anything),
    /**
     * Calls `hint` when the subscription starts and for each event, and `ended` when it breaks.
     * Events get lost and replayed, so each is only a reason to look. Returns the way to stop.
     */
    watch(pane_id: string, { hint, ended }: { hint(): void; ended(): void }) {
      const subscriptions = [
        { type: 'pane.agent_status_changed', pane_id },
        ...['agent_detected', 'moved', 'closed', 'exited'].map((type) => ({
          type: `pane.${type}`,
        })),
      ];
      return transport(requestFor('events.subscribe', { subscriptions }), {
        message: () => hint(),
        end: () => ended(),
      });
    },
  };
}
