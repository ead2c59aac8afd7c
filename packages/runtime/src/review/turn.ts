// A turn as the advisor reads it: its messages, tool calls and change, redacted and bounded.
import { resolve } from 'node:path';
import { fenced, keepEnds, oneLine, plural } from '@advisor-kit/core';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { ToolCall, Turn } from '@advisor-kit/core/turn';
import type { Kit } from '../system/kit.js';
import { pathWithin, projectRoot } from '../system/project.js';
import type { Evidence } from '../workspace/changed-files.js';
import type { Progress } from '../workspace/follow.js';
import { type ShownChange, showChange } from '../workspace/show-change.js';
import { describeSurroundings } from '../workspace/surroundings.js';
import { cleanText, cleanToolCalls } from '../workspace/tool-calls.js';

export type TurnContent = Pick<Turn, 'prompt' | 'reply' | 'toolCalls' | 'toolCallsUnknown' | 'cwd'>;

/** In characters, but for the number of `toolCalls`. `tools` is for all inputs and results together. */
const limits = {
  message: 12_000,
  toolInput: 40_000,
  toolResult: 4000,
  tools: 80_000,
  toolCalls: 200,
};
/** A turn without tool calls or code, whose reply is shorter than this, did nothing. */
const idleReplyLength = 200;

export const didNothing = ({ toolCalls, toolCallsUnknown, reply }: TurnContent): boolean =>
  !toolCallsUnknown &&
  toolCalls.length === 0 &&
  reply.trim().length < idleReplyLength &&
  !reply.includes('```');

const isEdit = ({ kind, name }: ToolCall) =>
  kind ? kind === 'edit' : reviewRules.editingTools.includes(name.toLowerCase());

export const usedEditingTool = ({ toolCalls }: TurnContent): boolean => toolCalls.some(isEdit);

/** Whether files may have changed in a way that the turn's own record does not spell out. */
export const mayChangeUnseen = ({ toolCalls, toolCallsUnknown }: TurnContent): boolean =>
  toolCallsUnknown === true ||
  toolCalls.some((call) => call.kind !== 'read' && call.kind !== 'question' && !isEdit(call));

/** The first and the last calls of a turn that has too many. */
function callsThatFit(calls: readonly ToolCall[]): ToolCall[] {
  if (calls.length <= limits.toolCalls) return [...calls];
  const head = Math.floor(limits.toolCalls / 4);
  return [...calls.slice(0, head), ...calls.slice(head - limits.toolCalls)];
}

/** The largest cap under which all lengths together fit, so that short texts stay whole. */
function fairShare(lengths: number[], total: number): number {
  let left = total;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return total;
}

/** One turn in bounded length. `turn` holds the `callsThatFit` of its `callCount` calls. */
function describeTurn(turn: TurnContent, callCount: number): Evidence {
  const lengths = turn.toolCalls.flatMap(({ input, result }) => [
    Math.min(input.length, limits.toolInput),
    Math.min(result.length, limits.toolResult),
  ]);
  const share = fairShare(lengths, limits.tools);
  const inputRoom = Math.min(share, limits.toolInput);
  const calls = turn.toolCalls.map(({ name, input, result, failed }) =>
    [
      `Tool call: ${oneLine(name, 100)}`,
      fenced(keepEnds(input, inputRoom)),
      failed ? 'It failed:' : 'Result:',
      fenced(keepEnds(result, Math.min(share, limits.toolResult))),
    ].join('\n'),
  );

  // The middle of a long result is no gap: what the worker did is in the inputs.
  const dropped = callCount - turn.toolCalls.length;
  const cut = turn.toolCalls.filter(({ input }) => input.length > inputRoom).length;
  const gaps = [
    ...(dropped > 0 ? [`${plural(dropped, 'tool call')} in the middle of the turn`] : []),
    ...(cut > 0 ? [`the middle of ${plural(cut, 'long tool input')}`] : []),
  ];
  const text = [
    `The turn to review began with this message:\n${fenced(turn.prompt)}`,
    ...calls,
    `The worker's last message:\n${fenced(turn.reply)}`,
    ...(gaps.length > 0 ? [`Left out for length: ${gaps.join('; ')}.`] : []),
  ].join('\n\n');
  return { text, gaps };
}

/** An edit that the change shows whole need not be paid for twice. */
function withoutShownEdits(
  kit: Kit,
  { cwd = kit.cwd, toolCalls }: TurnContent,
  shown: ShownChange,
) {
  const root = projectRoot(kit.cwd);
  const cut = new Set(shown.omitted.map(({ path }) => path));
  const whole = new Set<string | undefined>(shown.paths.filter((path) => !cut.has(path)));
  return toolCalls.map((call): ToolCall => {
    const { kind, paths = [], failed } = call;
    const isShown = (path: string) => whole.has(pathWithin(root, resolve(cwd, path)));
    if (kind !== 'edit' || failed || paths.length === 0 || !paths.every(isShown)) return call;
    return { ...call, input: `${paths.join(', ')} (see the change below)` };
  });
}

/** Without `progress`, as for a user's transcript file, the turn's own record is all there is. */
export async function turnWork(
  kit: Kit,
  settings: Settings,
  turn: TurnContent,
  progress?: Progress,
): Promise<Evidence> {
  const shown = progress?.now && (await showChange(kit, progress.change));
  const calls = callsThatFit(shown ? withoutShownEdits(kit, turn, shown) : turn.toolCalls);
  // `describeTurn` makes the last cut, and must see which inputs are too long.
  const room = { input: limits.toolInput * 2, result: limits.toolResult };
  const cleaned = await cleanToolCalls(kit, settings, { cwd: turn.cwd, toolCalls: calls }, room);
  const prompt = await cleanText(kit, turn.prompt, limits.message);
  const reply = await cleanText(kit, turn.reply, limits.message);
  const told = describeTurn({ prompt, reply, toolCalls: cleaned.toolCalls }, turn.toolCalls.length);

  const isWhole = progress?.gaps.length === 0;
  const unseen = [
    ...(turn.toolCallsUnknown && !isWhole ? ['its tool calls, which the host did not record'] : []),
    ...(mayChangeUnseen(turn) ? (progress?.gaps ?? []) : []),
    ...cleaned.gaps,
  ];
  const surroundings =
    progress?.now &&
    (await describeSurroundings(kit, settings, {
      change: progress.change,
      before: progress.from ?? progress.now,
      after: progress.now,
    }));
  const text = [
    told.text,
    turn.toolCallsUnknown && 'Its tool calls are not known.',
    shown && `What changed in the files, by any hand, and has not been reviewed:\n${shown.text}`,
    surroundings,
    unseen.length > 0 && `Not shown: ${unseen.join('; ')}.`,
  ];
  return {
    text: text.filter(Boolean).join('\n\n'),
    gaps: [...told.gaps, ...(shown?.gaps ?? []), ...unseen],
  };
}
