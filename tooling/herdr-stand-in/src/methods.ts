import { type Json, type Pane, Refusal, type Session } from './session.js';
import { isKey } from './terminal.js';

const enterDelayMs = 300;
const ok = { type: 'ok' };
const sources = ['visible', 'detection', 'recent', 'recent_unwrapped'];

function press({ terminal }: Pane, keys: string[], text?: string) {
  const unknown = keys.find((key) => !isKey(key));
  if (unknown) throw new Refusal('invalid_key', `unsupported key ${unknown}`);
  if (text) terminal.paste(text);
  for (const key of keys) terminal.press(key);
  return ok;
}

async function read(session: Session, pane: Pane, params: Json) {
  const { source, format = 'text', lines = 80 } = params;
  if (!sources.includes(source)) throw new Refusal('invalid_request', `unknown variant ${source}`);
  const ansi = format === 'ansi' && source !== 'detection';
  const deep = !ansi && source.startsWith('recent') && pane.agent?.state === 'idle' && lines > 80;
  if (deep && session.quirks.deepReadMs)
    await session.options.clock.sleep(session.quirks.deepReadMs);
  const rows = pane.terminal.read({ ansi, deep }).split('\n');
  const kept = rows.slice(-Math.min(lines, 1000));
  const { pane_id, workspace_id, tab_id } = session.paneInfo(pane);
  const content = { text: kept.join(ansi ? '\r\n' : '\n'), truncated: kept.length < rows.length };
  const where = { pane_id, workspace_id, tab_id, source, format, revision: 0 };
  return { type: 'pane_read', read: { ...where, ...content } };
}

function checkName(session: Session, name: string, pane: Pane) {
  if (!/^[a-z][a-z0-9_-]{0,31}$/.test(name)) throw new Refusal('invalid_agent_name');
  const taken = session.panes.some((other) => other !== pane && other.name === name);
  if (taken) throw new Refusal('agent_name_taken');
}

function readyAgent(session: Session, target: string): Pane {
  const pane = session.agent(target);
  if (!pane.agent || session.isLaunching(pane)) throw new Refusal('agent_not_ready');
  return pane;
}

function createWorkspace(session: Session, { cwd, env, focus }: Json) {
  const pane = session.open(cwd, undefined, env);
  if (focus) session.focus(pane);
  const root_pane = session.paneInfo(pane);
  const { workspace_id, tab_id, focused, agent_status } = root_pane;
  const shared = { workspace_id, number: 1, label: '1', focused, pane_count: 1, agent_status };
  const workspace = { ...shared, tab_count: 1, active_tab_id: tab_id };
  return { type: 'workspace_created', workspace, tab: { ...shared, tab_id }, root_pane };
}

/** Types a shell command, and answers before the agent exists. */
function startAgent(session: Session, { name, kind, pane_id, args = [] }: Json) {
  const pane = session.pane(pane_id);
  const now = session.options.clock.now();
  checkName(session, name, pane);
  if (args.some((arg: string) => /\p{Cc}/u.test(arg))) throw new Refusal('invalid_agent_argument');
  const starting = now - (session.openedAt.get(pane) ?? 0) < session.quirks.shellBusyMs;
  if (pane.agent || starting) throw new Refusal('agent_pane_busy');
  Object.assign(pane, { name, launch: { at: now, ready: false } });
  const argv = [kind, ...args];
  pane.terminal.launch(argv);
  return { type: 'agent_started', agent: session.agentInfo(pane), argv };
}

/** Pastes after any draft, answers, and presses Enter later with no second look. */
function prompt(session: Session, { target, text, wait }: Json) {
  if (wait) throw new Refusal('invalid_request', 'the stand-in does not wait');
  if (!text) throw new Refusal('empty_agent_prompt');
  if (session.agent(target).agent?.state === 'blocked') throw new Refusal('agent_blocked');
  const pane = readyAgent(session, target);
  pane.terminal.paste(text);
  session.options.clock.after(enterDelayMs, () => {
    if (session.panes.includes(pane)) pane.terminal.press('enter');
  });
  return { type: 'agent_prompted', agent: session.agentInfo(pane) };
}

function processInfo(session: Session, { pane_id }: Json) {
  const { id, agent, terminal, cwd } = session.pane(pane_id);
  const { process: pid, argv } = agent ??
    terminal.foreground?.() ?? { process: terminal.shell, argv: ['bash'] };
  const process_info = {
    pane_id: id,
    shell_pid: terminal.shell,
    foreground_process_group_id: pid,
    foreground_processes: [{ pid, name: argv[0], argv, cmdline: argv.join(' '), cwd }],
  };
  return { type: 'pane_process_info', process_info };
}

export const methods: Record<string, (session: Session, params: Json) => object> = {
  ping: ({ quirks }) => ({ type: 'pong', version: quirks.version, protocol: 20 }),
  'workspace.create': createWorkspace,
  'notification.show'(session, params) {
    session.notifications.push(params);
    return { type: 'notification_show', shown: false, reason: 'disabled' };
  },

  'pane.get': (session, { pane_id }) => ({
    type: 'pane_info',
    pane: session.paneInfo(session.pane(pane_id)),
  }),
  'pane.current': (session, { caller_pane_id }) => ({
    type: 'pane_current',
    pane: session.paneInfo(session.pane(caller_pane_id)),
  }),
  'pane.list': (session) => ({
    type: 'pane_list',
    panes: session.panes.map((pane) => session.paneInfo(pane)),
  }),
  'pane.split'(session, { target_pane_id, direction, cwd, env, focus }) {
    const target = session.pane(target_pane_id);
    const pane = session.split(target, direction, cwd ?? target.cwd, env);
    if (focus) session.focus(pane);
    return { type: 'pane_info', pane: session.paneInfo(pane) };
  },
  'pane.close': (session, { pane_id }) => session.close(session.pane(pane_id)).then(() => ok),
  'pane.process_info': processInfo,
  'pane.read': (session, params) => read(session, session.pane(params.pane_id), params),
  'pane.send_input': (session, { pane_id, text, keys = [] }) =>
    press(session.pane(pane_id), keys, text),
  'pane.send_keys': (session, { pane_id, keys }) => press(session.pane(pane_id), keys),
  'pane.report_metadata'(session, params) {
    const expires = session.options.clock.now() + (params.ttl_ms ?? Number.POSITIVE_INFINITY);
    session.pane(params.pane_id).metadata = { ...params, expires };
    return ok;
  },
  'pane.report_agent'(session, params) {
    session.pane(params.pane_id).reported = params;
    return ok;
  },
  'pane.release_agent'(session, { pane_id }) {
    session.pane(pane_id).reported = undefined;
    return ok;
  },

  'agent.list': (session) => ({
    type: 'agent_list',
    agents: session.agents().map((pane) => session.agentInfo(pane)),
  }),
  'agent.get': (session, { target }) => ({
    type: 'agent_info',
    agent: session.agentInfo(session.agent(target)),
  }),
  'agent.read': (session, params) => read(session, session.agent(params.target), params),
  'agent.explain'(session, { target }) {
    const { kind, state, rule } = session.agent(target).agent ?? {};
    const explain = { agent: kind, state, matched_rule: rule ? { id: rule, state } : null };
    return { type: 'agent_explain', explain };
  },
  'agent.rename'(session, { target, name }) {
    const pane = session.agent(target);
    if (name) checkName(session, name, pane);
    pane.name = name ?? undefined;
    return { type: 'agent_info', agent: session.agentInfo(pane) };
  },
  'agent.start': startAgent,
  'agent.prompt': prompt,
  'agent.send_keys': (session, { target, keys }) => press(readyAgent(session, target), keys),
};
