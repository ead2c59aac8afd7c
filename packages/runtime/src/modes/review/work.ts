// What is sent for review: a turn with its change, redacted and bounded.
import { resolve } from 'node:path';
import {
  callsThatFit,
  describeTurn,
  mayChangeUnseen,
  reviewRules,
  type TurnContent,
  type Work,
} from '@advisor-kit/core/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { ToolCall } from '@advisor-kit/core/turn';
import type { Kit } from '../../platform/kit.js';
import { pathWithin, projectRoot } from '../../platform/project.js';
import type { Progress } from '../../workspace/follow.js';
import { type ShownChange, showChange } from '../../workspace/show-change.js';
import { cleanText, cleanToolCalls } from '../../workspace/tool-calls.js';

const limits = reviewRules.limits.turn;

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
): Promise<Work> {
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
  const text = [
    told.text,
    turn.toolCallsUnknown && 'Its tool calls are not known.',
    shown && `What changed in the files, by any hand, and has not been reviewed:\n${shown.text}`,
    unseen.length > 0 && `Not shown: ${unseen.join('; ')}.`,
  ];
  return {
    text: text.filter(Boolean).join('\n\n'),
    gaps: [...told.gaps, ...(shown?.gaps ?? []), ...unseen],
  };
}
