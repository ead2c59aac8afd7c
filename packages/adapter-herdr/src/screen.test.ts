import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readScreen } from './screen.js';

const fixture = (path) =>
  readFileSync(new URL(`fixtures/screens/${path}`, import.meta.url), 'utf8');
const states = {
  permission: 'dialog',
  blocked: 'dialog',
  'rate-limit': 'error',
  'usage-limit': 'usage_limit',
};
const rule = '─'.repeat(60);
const claude = (box, { above = '', footer = '  ⏸ manual mode on' } = {}) =>
  readScreen('claude', [above, '', rule, box, rule, footer].join('\r\n'));

describe.each(['claude', 'codex'])('captures of %s', (kind) => {
  test.each(JSON.parse(fixture(`${kind}/expected.json`)))('$file', async (expected) => {
    const { file, draft, ghost, placeholder = null } = expected;
    const named = file.startsWith('interrupted') ? 'interrupted' : expected.state;
    const state = states[named] ?? named;

    expect(await readScreen(kind, fixture(`${kind}/${file}`))).toMatchObject({
      state,
      draft,
      ready: expected.state === 'idle' && draft === '',
      suggestion: kind === 'claude' ? ghost : null,
      placeholder: kind === 'claude' ? placeholder : ghost,
      background: null,
    });
  });
});

test('the same words are a suggestion when dim and a draft when not', async () => {
  expect(await claude('❯ \x1b[0m\x1b[2mrun the tests\x1b[0m')).toMatchObject({
    ready: true,
    draft: '',
    suggestion: 'run the tests',
  });
  expect(await claude('❯ run the tests')).toMatchObject({ ready: false, suggestion: null });
});

test.each(['38;2;95;95;95', '38;5;8', '38;5;240', '90'])(
  'the grey %s is dim in a light theme',
  async (grey) => {
    expect((await claude(`❯ \x1b[7mr\x1b[0;${grey}mun it\x1b[0m`)).suggestion).toBe('run it');
    expect((await claude(`❯ \x1b[${grey}mrun it\x1b[0;7m \x1b[0m`)).draft).toBe('run it');
  },
);

test.each([
  ['a colour whose numbers include 2', '❯ \x1b[38;2;2;2;2mmine\x1b[0m', 'mine'],
  ['a cursor at the start', '❯ \x1b[7mm\x1b[0mine', 'mine'],
  ['a dim completion after one letter', '❯ m\x1b[7mi\x1b[0;2mne\x1b[0m', 'mine'],
  ['only spaces', '❯   \x1b[7m \x1b[0m', '  '],
  ['an empty first row', '❯ \r\n  mine', '\nmine'],
  ['wide characters', '❯ 日本語 🙂', '日本語 🙂'],
  ['text written over a suggestion', '❯ \x1b[2mabcd\x1b[0m\r❯ mine', 'mine'],
  ['a box drawn inside it', `❯ a\r\n  ${rule}\r\n  ❯ `, undefined],
])('a draft with %s is a draft', async (_, box, draft) => {
  expect(await claude(box)).toMatchObject({ ready: false, draft: draft ?? expect.any(String) });
});

test('a box that is not live is not an input box', async () => {
  const leftover = await claude('❯ ', { footer: '  ⏸ manual mode on\r\nuser@host:~$ ' });
  expect(leftover).toMatchObject({ state: 'unrecognised', draft: null });
  expect(await claude('! ls')).toMatchObject({ ready: false, draft: null });
});

test("an agent's words about spinners, limits and dialogs change nothing", async () => {
  const above = [
    '● The screen may show:',
    '  ✻ Thinking…',
    "  esc to interrupt, You've hit your limit, Do you want to proceed? 2 shells still running",
    '  ❯ 1. Yes',
  ].join('\r\n');
  expect(await claude('❯ ', { above })).toMatchObject({ state: 'idle', background: null });
});

test.each([
  ['  ⏸ manual mode on · 1 shell · ↓ to manage', '1 shell'],
  ['  ⏸ manual mode on · 2 background tasks · ↓ to manage', '2 background tasks'],
  ['  1 MCP task', '1 MCP task'],
  ['  ⏵⏵ accept edits on · 3 local agents', '3 local agents'],
])('background work shows in %j', async (footer, background) => {
  expect(await claude('❯ ', { footer })).toMatchObject({ state: 'idle', background });
});

describe('in a pane that a split has narrowed', () => {
  test.each([
    ['claude/background-agent-40', { background: '1 background agent' }, '● Started it.'],
    ['claude/background-shell-20', { background: '1 shell still running' }, '● Started it.'],
    ['claude/working-40', { state: 'working' }, '❯ hang'],
    ['codex/finished-20', { state: 'idle' }, '• Done.'],
    ['codex/interrupted-20', { state: 'interrupted' }, 'something went wrong'],
  ])('%s is read through its wrapped rows', async (file, expected, lastRow) => {
    const screen = await readScreen(file.split('/')[0], fixture(`${file}.ansi`));
    expect(screen).toMatchObject(expected);
    expect(screen.history.at(-1)?.trim()).toBe(lastRow);
  });

  test('a long spinner is work, and a note under a finished turn is not', async () => {
    const stateOf = async (...rows) => (await claude('❯ ', { above: rows.join('\r\n') })).state;
    expect(await stateOf('✢ Rewriting the error', '  handling… (3s)')).toBe('working');
    expect(await stateOf('✻ Worked for 3s', '  ⎿  Next: the…')).toBe('idle');
  });
});

test('the recap that Claude Code adds while the user is away moves no conversation', async () => {
  const above = '● Done.\r\n\r\n※ recap: The parser is done.\r\n  (turn off recaps in /config)';
  expect((await claude('❯ ', { above })).history).toEqual(['● Done.']);
});

test('a usage limit keeps the words that say when it resets', async () => {
  const notice = async (kind) =>
    (await readScreen(kind, fixture(`${kind}/usage-limit-120.ansi`))).notice;
  expect(await notice('claude')).toContain('resets 5:44am (UTC)');
  expect(await notice('codex')).toContain('try again at Jan 1st, 2030 12:00 AM');
});

test.each(['pi', 'constructor'])('the kind %s has no profile and is never ready', async (kind) => {
  const screen = await readScreen(kind, fixture('claude/empty-input-120.ansi'));
  expect(screen).toMatchObject({
    ready: false,
    reason: expect.stringContaining('no screen profile'),
  });
});

describe('without a profile, only an input box that is seen to be empty rules out a draft', () => {
  const mayHoldDraft = async (screen) => (await readScreen('other', screen)).mayHoldDraft;

  // Each draft starts with an empty line, so nothing follows the prompt sign.
  test.each(['copilot', 'gemini', 'opencode'])('captures of %s', async (agent) => {
    expect(await mayHoldDraft(fixture(`unprofiled/${agent}-empty.ansi`))).toBe(false);
    expect(await mayHoldDraft(fixture(`unprofiled/${agent}-draft.ansi`))).toBe(true);
  });

  test.each([
    ['no sign', ['Hello.', 'my draft']],
    ['no sign, in a box', [rule, 'my draft', rule]],
    ['only punctuation', [rule, '> ?', rule]],
    ['one letter under the cursor', ['> \x1b[7my\x1b[0m']],
    ['a last line that is a bare sign', [rule, '> Quote this:', '  >', rule]],
    ['empty last lines', ['', '┃', '┃ my draft', '┃', '┃', '┃', '┃ Build', '╹']],
    ['an earlier prompt in grey', ['> \x1b[2mHello\x1b[0m', 'Hi.', rule, 'my draft', rule]],
  ])('a draft with %s', async (_, rows) => {
    expect(await mayHoldDraft(rows.join('\r\n'))).toBe(true);
  });
});

test('no screen leaves state behind for the next one', async () => {
  const pieces = [
    '\x1b[2m',
    '\x1b[?1049h',
    '\x1b]0;',
    '\x1bP',
    '\x1b(0',
    '\x1b[5;9r',
    '\x0e',
    '\x1b[',
  ];
  const noise = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary' })));
  await fc.assert(
    fc.asyncProperty(noise, async (parts) => {
      expect((await readScreen('claude', parts.join(''))).ready).toBe(false);
      expect((await claude('❯ mine')).draft).toBe('mine');
    }),
  );
});
