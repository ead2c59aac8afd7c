import { fenced, keepEnds, oneLine, plural } from '../text.js';
import type { ToolCall, Turn } from '../turn/index.js';
import { reviewRules } from './rules.js';

export type TurnContent = Pick<Turn, 'prompt' | 'reply' | 'toolCalls' | 'toolCallsUnknown' | 'cwd'>;

/** What the advisor is to review, and what of it had to be left out. */
export interface Work {
  text: string;
  gaps: string[];
}

const limits = reviewRules.limits.turn;

export const didNothing = ({ toolCalls, toolCallsUnknown, reply }: TurnContent): boolean =>
  !toolCallsUnknown &&
  toolCalls.length === 0 &&
  reply.trim().length < reviewRules.idleReplyLength &&
  !reply.includes('```');

const isEdit = ({ kind, name }: ToolCall) =>
  kind ? kind === 'edit' : reviewRules.editingTools.includes(name.toLowerCase());

export const usedEditingTool = ({ toolCalls }: TurnContent): boolean => toolCalls.some(isEdit);

/** Whether files may have changed in a way that the turn's own record does not spell out. */
export const mayChangeUnseen = ({ toolCalls, toolCallsUnknown }: TurnContent): boolean =>
  toolCallsUnknown === true ||
  toolCalls.some((call) => call.kind !== 'read' && call.kind !== 'question' && !isEdit(call));

/** The first and the last calls of a turn that has too many. */
export function callsThatFit(calls: readonly ToolCall[]): ToolCall[] {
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
export function describeTurn(turn: TurnContent, callCount: number): Work {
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
    `The turn to review began with this message:\n${fenced(keepEnds(turn.prompt, limits.message))}`,
    ...calls,
    `The worker's last message:\n${fenced(keepEnds(turn.reply, limits.message))}`,
    ...(gaps.length > 0 ? [`Left out for length: ${gaps.join('; ')}.`] : []),
  ].join('\n\n');
  return { text, gaps };
}
