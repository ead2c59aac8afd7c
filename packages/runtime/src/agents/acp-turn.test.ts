import { expect, test } from 'vitest';
import { causeOfReport, readAcpTurn } from './acp-turn.js';

const now = new Date('2027-01-01T00:00:00Z');

function outcomeOf(chunks: string[], stopReason = 'end_turn') {
  const reader = readAcpTurn('^Error: ');
  for (const text of chunks) {
    reader.read(
      text === 'CALL'
        ? { sessionUpdate: 'tool_call', toolCallId: '1', title: 'ls' }
        : { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } },
    );
  }
  const { text, cause } = reader.outcome({ stopReason }, now);
  return text ?? cause?.code;
}

test('only words after the last call, at a normal end, are an answer', () => {
  expect(outcomeOf(['I will look.', 'CALL', 'Do', 'ne.'])).toBe('Done.');
  expect(outcomeOf(['I will look.', 'CALL'])).toBe('empty_reply');
  expect(outcomeOf(['Half'], 'max_tokens')).toBe('cut_reply');
  expect(outcomeOf(['Retrying.', 'Error: 429 slow down'])).toBe('rate_limited');
  expect(outcomeOf(['Error: 401 no'])).toBe('auth');
});

test('a long wait is a usage limit, with its time', () => {
  const resetsAt = new Date('2027-01-01T01:00:00Z');
  expect(causeOfReport('Busy', now, resetsAt)).toMatchObject({ code: 'usage_limit', resetsAt });
  expect(causeOfReport('HTTP 429: retry in 5s', now).code).toBe('rate_limited');
});
