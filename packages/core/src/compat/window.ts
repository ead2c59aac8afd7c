import { leadRules } from '../lead/rules.js';
import { keepEnds } from '../text.js';
import type { Turn } from '../turn/index.js';

const { window } = leadRules;

/** @deprecated It knows no denied paths. `recordTurn` cleans and bounds a turn itself. */
export async function windowOf(
  turn: Turn,
  clean: (text: string) => Promise<string>,
): Promise<Turn> {
  // The first cut bounds the work of redaction. The second removes any secret that it split.
  const margin = 20_000;
  const cut = async (text: string, limit: number) =>
    keepEnds(await clean(keepEnds(text, limit + margin)), limit);
  const short = (text: string) => cut(text, window.toolText);
  const calls = turn.toolCalls.slice(-window.toolCalls).map(async (call) => ({
    ...call,
    input: await short(call.input),
    result: await short(call.result),
  }));
  return {
    ...turn,
    prompt: await cut(turn.prompt, window.prompt),
    reply: await cut(turn.reply, window.reply),
    toolCalls: await Promise.all(calls),
    suggestion: turn.suggestion && (await cut(turn.suggestion, window.prompt)),
    background: await Promise.all((turn.background ?? []).slice(0, window.toolCalls).map(short)),
  };
}
