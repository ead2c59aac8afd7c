// Turns rules/launch.yaml into the command that starts a host as a read-only advisor.
import { agentMarks } from './agents.js';
import { launchRules } from './generated/launch.js';
import type { VendorId } from './pairing.js';
import { withoutBraces } from './secrets.js';
import { shellWord } from './text.js';

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

// TOML also forbids the delete character and halves of surrogate pairs.
const tomlString = (text: string) =>
  JSON.stringify(text.replace(/\p{Surrogate}/gu, '\ufffd')).replaceAll('\x7f', '\\u007f');

/** A value as one line of TOML, which is how Codex takes settings on its command line. */
export function inlineToml(value: unknown): string {
  if (typeof value === 'string') return tomlString(value);
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (!isTable(value)) return String(value);
  const key = (name: string) => (/^[\w-]+$/.test(name) ? name : tomlString(name));
  const pairs = Object.entries(value).map(([name, item]) => `${key(name)}=${inlineToml(item)}`);
  return `{${pairs.join(',')}}`;
}

/** As in .gitignore, a bare name matches at any depth. An exception (`!`) stays denied. */
function anchored(globs: readonly string[]): string[] {
  const plain = globs.filter((glob) => glob && !glob.startsWith('!')).flatMap(withoutBraces);
  const placed = plain.map((glob) =>
    glob.slice(0, -1).includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`,
  );
  return [...new Set(placed.map((glob) => glob.replace(/\/$/, '/**')))];
}

export const claudeDenyRules = (globs: readonly string[]): string[] =>
  anchored(globs).map((glob) => `Read(${glob})`);

/** For Codex's own shell. */
function codexReadsProject(globs: readonly string[]): string {
  const { scanDepth, home } = launchRules.codexDenied;
  const deny = (paths: readonly string[]) =>
    Object.fromEntries(paths.map((path) => [path, 'deny']));
  const inProject = anchored(globs);
  return inlineToml({
    extends: ':read-only',
    filesystem: {
      glob_scan_max_depth: scanDepth,
      ...deny(home.map((path) => `~/${path}`)),
      ...(inProject.length > 0 && { ':workspace_roots': deny(inProject) }),
    },
  });
}

/** Codex always has `apply_patch`, whose errors would tell what a file holds. */
const codexReadsNothing = inlineToml({ filesystem: { ':root': 'deny', ':minimal': 'read' } });

/** A program that speaks MCP on its standard streams. */
export interface ToolServer {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

type Env = Record<string, string | undefined>;

export interface LaunchOptions {
  vendor: VendorId;
  /** A headless advisor takes its prompt on stdin. */
  form: 'headless' | 'interactive';
  model: string;
  effort?: string | null;
  /** The kit's tools, the host's own, or none. */
  tools: ToolServer | 'read' | 'none';
  web?: boolean;
  /** For the host's own tools. */
  denyPaths?: readonly string[];
  brief?: string;
  briefFile?: string;
  /** For interactive Codex: every name that `codex mcp list --json` gives. */
  mcpServers?: readonly string[];
  /** Headless only: speak JSON lines. */
  events?: boolean;
  /** Headless only: the reply's JSON Schema, as text and as a file that holds that text. */
  schema?: string;
  schemaFile?: string;
  /** Headless only: store no conversation. */
  keepNothing?: boolean;
  /** Headless only: the conversation to continue. */
  resume?: string;
  /** For Claude Code: variables that must not apply, even where its own settings give them. */
  blanked?: readonly string[];
  /** Placed where the host still reads options. */
  extraArgs?: readonly string[];
}

type Capability = keyof typeof launchRules.capabilities;

/** What one capability takes on one host. launch.yaml explains each key. */
type Grant = Partial<Record<'args' | 'headless' | 'interactive' | 'tools', string[]>> & {
  env?: Record<string, string>;
  settings?: Record<string, unknown> & {
    env?: Record<string, string>;
    permissions?: { allow?: string[] } & Record<string, unknown>;
  };
};

const capabilities: Record<Capability, Partial<Record<VendorId, Grant>>> = launchRules.capabilities;

const always: Capability[] = [
  'start',
  'neverAsk',
  'neverWrite',
  'ownSettingsOnly',
  'noHooks',
  'noMcp',
  'noSubagents',
  'noExtras',
  'promptIsText',
  'model',
];
const onRequest = [
  'effort',
  'brief',
  'briefFile',
  'events',
  'schema',
  'schemaFile',
  'keepNothing',
] as const;

const capabilitiesFor = (options: LaunchOptions): Capability[] => [
  ...always,
  ...(options.mcpServers?.length ? (['noNamedServers'] as const) : []),
  options.tools === 'read' ? 'readFiles' : 'noTools',
  typeof options.tools === 'object' ? 'kitTools' : 'safeMode',
  options.web ? 'web' : 'noWeb',
  ...onRequest.filter((name) => options[name]),
];

function fillerFor(options: LaunchOptions) {
  const { model, effort, brief, briefFile, resume, denyPaths = [], mcpServers = [] } = options;
  const { tools } = options;
  const server = typeof tools === 'object' && {
    command: tools.command,
    args: tools.args,
    env: tools.env ?? {},
  };
  const values: Record<string, string | null | undefined> = {
    model,
    effort,
    brief,
    briefFile,
    resume,
    schema: options.schema,
    schemaFile: options.schemaFile,
    permissions: tools === 'read' ? codexReadsProject(denyPaths) : codexReadsNothing,
    claudeServers: JSON.stringify({ mcpServers: { [launchRules.toolServer]: server } }),
    codexServer: inlineToml({ ...server, ...launchRules.codexToolServer }),
    servers: inlineToml(Object.fromEntries(mcpServers.map((name) => [name, { enabled: false }]))),
  };
  return (template: string) =>
    template.replace(/\{(\w+)(:quoted)?\}/g, (_, name: string, quoted?: string) => {
      const value = values[name];
      if (typeof value !== 'string') throw new Error(`launch.yaml names no known value: ${name}`);
      return quoted ? inlineToml(value) : value;
    });
}

function claudeArgs(grants: Grant[], options: LaunchOptions, fill: (text: string) => string) {
  const variables = grants.flatMap(({ settings }) => Object.entries(settings?.env ?? {}));
  const permissions = grants.flatMap(({ settings }) => Object.entries(settings?.permissions ?? {}));
  const allow = grants.flatMap(({ settings }) => settings?.permissions?.allow ?? []);
  const deny = claudeDenyRules(options.denyPaths ?? []);
  const settings = {
    ...Object.fromEntries(grants.flatMap((grant) => Object.entries(grant.settings ?? {}))),
    env: Object.fromEntries([
      ...variables.map(([name, value]) => [name, fill(value)]),
      ...(options.blanked ?? []).map((name) => [name, '']),
    ]),
    permissions: {
      ...Object.fromEntries(permissions),
      ...(allow.length > 0 && { allow }),
      ...(deny.length > 0 && { deny }),
    },
  };
  const tools = grants.flatMap((grant) => grant.tools ?? []);
  return ['--tools', tools.join(','), '--settings', JSON.stringify(settings)];
}

/** The program, arguments and added variables of a read-only advisor. A resumed call needs them all again. */
export function launchPlan(options: LaunchOptions) {
  const { vendor, form } = options;
  const fill = fillerFor(options);
  const grantsOf = (names: Capability[]) =>
    names.flatMap((name) => capabilities[name][vendor] ?? []);
  const argsOf = (grants: Grant[]) =>
    grants.flatMap((grant) => [...(grant[form] ?? []), ...(grant.args ?? [])]).map(fill);
  const grants = grantsOf(capabilitiesFor(options));
  const variables = grants.flatMap(({ env = {} }) => Object.entries(env));
  return {
    program: vendor,
    args: [
      ...argsOf(grants),
      ...(vendor === 'claude' ? claudeArgs(grants, options, fill) : []),
      ...(options.extraArgs ?? []),
      ...argsOf(grantsOf(options.resume ? ['resume', 'promptOnStdin'] : ['promptOnStdin'])),
    ],
    env: { ...launchRules.environment.set, ...Object.fromEntries(variables) },
  };
}

/** The same as a line for a POSIX shell. */
export function launchCommand(options: LaunchOptions): string {
  const { program, args, env } = launchPlan(options);
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${shellWord(value)}`);
  return [...assignments, program, ...args.map(shellWord)].join(' ');
}

/** The environment without what ties it to the calling agent. */
export function withoutAgentMarks(env: Env): Env {
  const isRemoved = (name: string) =>
    agentMarks.some(({ variable }) => variable === name) ||
    launchRules.environment.removed.some((pattern) =>
      pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
    );
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isRemoved(name)));
}
