import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Scratch, writeFiles } from '../scratch.js';
import { installProgram, pinnedPrograms } from './install.js';

type Endpoint = { url: string };

export const dummyKey = 'dummy-key-for-a-scripted-model';

/** An MCP server whose `write` tool creates the file at `path`. */
export const writingMcpServer = {
  command: 'node',
  args: [fileURLToPath(new URL('fixtures/writing-mcp-server.mjs', import.meta.url))],
};

export async function addProgram(scratch: Scratch, program: keyof typeof pinnedPrograms) {
  const link = join(scratch.bin, program);
  const target = await installProgram(program);
  rmSync(link, { force: true });
  symlinkSync(target, link);
}

export interface ClaudeOptions {
  /** Merged into `~/.claude/settings.json`. */
  settings?: { env?: Record<string, string> } & Record<string, unknown>;
  /** Merged into `~/.claude.json`, where user-level `mcpServers` live. */
  state?: Record<string, unknown>;
  /** Only a `subscription` is told when its usage limit resets. */
  login?: 'token' | 'subscription' | 'none';
}

const claudeLogins = {
  token: { ANTHROPIC_AUTH_TOKEN: dummyKey },
  subscription: { CLAUDE_CODE_OAUTH_TOKEN: dummyKey },
  none: {},
};

/**
 * Puts the real Claude Code on the scratch PATH. The endpoint is in the settings, for children
 * that get a bare environment, and in `scratch.env`, for tests that replace the settings.
 */
export async function addClaude(scratch: Scratch, model: Endpoint, options: ClaudeOptions = {}) {
  await addProgram(scratch, 'claude');
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    ...claudeLogins[options.login ?? 'token'],
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
    ...options.settings?.env,
  };
  Object.assign(scratch.env, env);
  // The interactive default, auto mode, needs a server-side check that no script can answer.
  const settings = { permissions: { defaultMode: 'default' }, ...options.settings, env };
  const state = {
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNudge: true,
    hasSeenAutoDefaultNotice: true,
    theme: 'dark',
    lastReleaseNotesSeen: pinnedPrograms.claude.version,
    projects: { [scratch.project]: { hasTrustDialogAccepted: true } },
    ...options.state,
  };
  writeFiles(scratch.home, {
    '.claude/settings.json': `${JSON.stringify(settings, null, 2)}\n`,
    '.claude.json': JSON.stringify(state),
  });
}

export interface CodexOptions {
  model?: string;
  /** TOML for the top of `config.toml`: plain keys first, then any tables. */
  config?: string;
  /** TOML keys for the provider's table, in place of the dummy token. */
  provider?: string;
}

/** Puts the real Codex on the scratch PATH, with the project trusted. */
export async function addCodex(scratch: Scratch, model: Endpoint, options: CodexOptions = {}) {
  await addProgram(scratch, 'codex');
  const config = `model = "${options.model ?? 'gpt-6.3-astra'}"
model_provider = "scripted"
check_for_update_on_startup = false
# A script calls a tool at once, and Codex would wait only a second for its server to start.
mcp_optional_startup_grace_ms = 60000
${options.config ?? ''}

[model_providers.scripted]
name = "Scripted"
base_url = "${model.url}/v1"
wire_api = "responses"
${options.provider ?? `experimental_bearer_token = "${dummyKey}"`}

[analytics]
enabled = false

[feedback]
enabled = false

# The scratch home lies in the temporary folder, and a real home is outside the sandbox.
[sandbox_workspace_write]
exclude_slash_tmp = true
exclude_tmpdir_env_var = true

[projects.${JSON.stringify(scratch.project)}]
trust_level = "trusted"
`;
  writeFiles(scratch.home, { '.codex/config.toml': config });
}

/** Puts the real Gemini CLI on the scratch PATH, with the project trusted and `allow`'s tools too. */
export async function addGemini(
  scratch: Scratch,
  model: Endpoint,
  { allow = [] as string[] } = {},
) {
  await addProgram(scratch, 'gemini');
  Object.assign(scratch.env, {
    GEMINI_API_KEY: dummyKey,
    GOOGLE_GEMINI_BASE_URL: model.url,
    // It would start itself a second time, with a larger heap.
    GEMINI_CLI_NO_RELAUNCH: 'true',
  });
  const settings = {
    // With no model named, a further request would choose one for each prompt.
    model: { name: 'gemini-2.5-pro' },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    security: { auth: { selectedType: 'gemini-api-key' } },
    tools: { useRipgrep: false },
  };
  const rule = (tool: string) =>
    `[[rule]]\ntoolName = "${tool}"\ndecision = "allow"\npriority = 200\n`;
  writeFiles(scratch.home, {
    '.gemini/policies/user.toml': allow.map(rule).join('\n'),
    '.gemini/settings.json': `${JSON.stringify(settings, null, 2)}\n`,
    '.gemini/trustedFolders.json': JSON.stringify({ [scratch.project]: 'TRUST_FOLDER' }),
  });
}

export const addHost = (scratch: Scratch, host: 'claude' | 'codex', model: Endpoint) =>
  host === 'claude' ? addClaude(scratch, model) : addCodex(scratch, model);
