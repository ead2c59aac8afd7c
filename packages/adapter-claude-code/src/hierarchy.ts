import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { addUsage, keepEnds, type Usage } from '@advisor-kit/core';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import type { InstallContext } from '@advisor-kit/runtime/agents/adapter';
import type { HookPayload } from '@advisor-kit/runtime/agents/hook-conditions';
import type { HookHandler } from '@advisor-kit/runtime/agents/hooks';
import { parseAs } from '@advisor-kit/runtime/agents/host-files';
import { clearMarker, prepareMarkerPath } from '@advisor-kit/runtime/agents/markers';
import { maybe, maybeText, rowsFromEnd } from '@advisor-kit/runtime/agents/transcripts';
import { agentFromSkill, requireSkill } from '@advisor-kit/runtime/hierarchy/agent-files';
import { denyTool, freeMaster, recordRun, refuseEdit } from '@advisor-kit/runtime/hierarchy/hooks';
import { chooseTiers } from '@advisor-kit/runtime/hierarchy/waves';
import { writePrivateFile } from '@advisor-kit/runtime/system/files';
import * as z from 'zod';
import { messageUsage } from './turn-reader.js';

const { advisor, executor, limits, markers } = hierarchyRules;

export const hierarchyTools = ['plan_start', 'plan_report', 'plan_answer', 'plan_status'];

export function withFrontMatter(fields: Record<string, unknown>, body: string): string {
  const lines = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return `---\n${lines.join('\n')}\n---\n\n${body.trim()}\n`;
}

function agentFile(context: InstallContext, name: string, settings: Record<string, unknown> = {}) {
  const { prompt, ...fields } = agentFromSkill(context, name);
  return { [`agents/${name}.md`]: withFrontMatter({ ...fields, ...settings }, prompt) };
}

/** The master skill as `/ah`. A plugin's skill answers to its bare name; a command does not. */
function masterFiles(context: InstallContext): Record<string, string> {
  const { files } = requireSkill(context, 'advisor-hierarchy');
  const body = (files['SKILL.md'] ?? '').replace(/^---\n.*?\n---\n/s, '');
  const fields = {
    name: 'ah',
    description: 'Plan a large task in waves: cheaper models build, the top model advises',
    'argument-hint': '<task>',
    'disable-model-invocation': true,
  };
  const task =
    "## The user's task\n\nIf none follows, show `advisor plan status` and ask.\n\n$ARGUMENTS";
  return {
    'skills/ah/SKILL.md': withFrontMatter(fields, `${body}\n${task}`),
    'skills/ah/references/manual.md': files['references/manual.md'] ?? '',
  };
}

export const hierarchyFiles = (context: InstallContext): Record<string, string> => ({
  ...masterFiles(context),
  ...agentFile(context, executor.agent),
  ...agentFile(context, advisor.agent, {
    tools: [],
    model: chooseTiers([], 'claude').tiers.APEX,
  }),
});

/** Claude Code writes a transcript a moment after the hooks that name it have started. */
const lagSeconds = 2;

async function until(seconds: number, isMet: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = performance.now() + seconds * 1000;
  while (!(await isMet()) && performance.now() < deadline) await sleep(100);
}

const transcriptOf = ({ transcript_path }: HookPayload, agent: unknown) =>
  String(transcript_path).replace(/\.jsonl$/, () => `/subagents/agent-${agent}.jsonl`);

const replySchema = z.object({
  type: z.literal('assistant'),
  isApiErrorMessage: maybe(z.boolean()),
  message: z.object({
    id: z.string(),
    stop_reason: maybeText,
    usage: messageUsage,
  }),
});

async function lastReply(transcript: string) {
  for await (const row of rowsFromEnd(transcript)) {
    const reply = parseAs(replySchema, row);
    if (reply) return reply;
  }
  return undefined;
}

async function usageIn(transcript: string): Promise<Usage | undefined> {
  // Each block of a message is a row, and the last has the whole count.
  const byMessage = new Map<string, Usage>();
  for await (const row of rowsFromEnd(transcript, { maxBytes: Number.POSITIVE_INFINITY })) {
    const { id, usage } = parseAs(replySchema, row)?.message ?? {};
    if (id && usage && !byMessage.has(id)) byMessage.set(id, usage);
  }
  return byMessage.size > 0 ? [...byMessage.values()].reduce(addUsage) : undefined;
}

export const agentStopped: HookHandler = async (payload, kit) => {
  const transcript = String(payload.agent_transcript_path);
  await until(lagSeconds, async () => {
    const reason = (await lastReply(transcript))?.message.stop_reason;
    return !!reason && reason !== 'tool_use';
  });
  if (String(payload.agent_type).endsWith(advisor.agent)) {
    const path = await prepareMarkerPath(kit, markers.advice, String(payload.agent_id));
    const advice = keepEnds(String(payload.last_assistant_message ?? ''), limits.note);
    await writePrivateFile(path, advice);
  }
  return recordRun(kit, payload, await usageIn(transcript));
};

/**
 * In a window Claude Code runs every agent in the background, and tells the caller to go on. Holding
 * the call's result until the advisor has ended makes it an ordinary call again.
 */
export const awaitAdvice: HookHandler = async (payload, kit) => {
  const { agentId, isAsync } = Object(payload.tool_response);
  if (typeof agentId !== 'string') return undefined;
  const path = await prepareMarkerPath(kit, markers.advice, agentId);
  // An advisor whose model fails ends without a hook.
  const hasFailed = async () =>
    !!(await lastReply(transcriptOf(payload, agentId)))?.isApiErrorMessage;
  if (isAsync) await until(advisor.waitSeconds, () => existsSync(path) || hasFailed());
  const advice = existsSync(path) ? await readFile(path, 'utf8') : undefined;
  await clearMarker(kit, markers.advice, agentId);
  if (!isAsync) return undefined;

  const silence = (await hasFailed())
    ? 'Your advisor failed. Go on without it.'
    : 'Your advisor has not answered yet. End your turn without a status: its answer wakes you.';
  const news = advice === undefined ? silence : `Your advisor has answered:\n\n${advice}`;
  const additionalContext = `[advisor-kit] ${news}`;
  return { output: { hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext } } };
};

export const edit: HookHandler = async (payload, kit) => {
  const transcript = transcriptOf(payload, payload.agent_id);
  if (payload.agent_id) await until(lagSeconds, () => existsSync(transcript));
  return denyTool(await refuseEdit(kit, payload, transcript));
};

/** An executor's result arrives as a prompt too. */
export const prompted: HookHandler = async ({ prompt }, kit) => {
  if (!String(prompt).startsWith('<task-notification>')) await freeMaster(kit);
  return undefined;
};
