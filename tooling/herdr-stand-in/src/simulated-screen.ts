export interface Picture {
  kind: string;
  history: string[];
  draft: string;
  suggestion?: string;
  background?: string;
  /** Rows that take the input box's place. */
  overlay?: string[];
  working: boolean;
}

const columns = 100;
const dim = (text: string) => `\x1b[2m${text}\x1b[0m`;
const cursor = (text = ' ') => `\x1b[7m${text}\x1b[0m`;

/** A marked block, wrapped and indented as both real interfaces do it. */
export function block(mark: string, text: string): string[] {
  const wrapped = text.split('\n').flatMap((line) => line.match(/.{1,95}(?: |$)|.{95}/g) ?? ['']);
  return wrapped.map((row, at) => `${at === 0 ? mark : ' '} ${row}`);
}

const claude = {
  prompt: '❯',
  reply: '●',
  spinner: '✻ Thinking…',
  interrupted: '  ⎿  Interrupted · What should Claude do instead?',
  usage_limit: "  ⎿  You've hit your 5-hour limit · resets 5:44am (UTC)",
  error: '∷ API Error: Request rejected (429) · Rate limited',
  dialog: [' Do you want to proceed?', ' ❯ 1. Yes', '   2. No', ' esc to cancel'],
  chip: (text: string) => `[Pasted text #1 +${text.split('\n').length - 1} lines]`,
  emptyBox: ({ suggestion }: Picture) =>
    `❯\u00a0${suggestion ? cursor(suggestion[0]) + dim(suggestion.slice(1)) : cursor()}`,
  above: (): string[] => [''],
  footer: ({ working, draft, background }: Picture) =>
    ['  ⏸ manual mode on', working && !draft && 'esc to interrupt', background]
      .filter(Boolean)
      .join(' · '),
};

const codex: typeof claude = {
  prompt: '›',
  reply: '•',
  spinner: '• Working (2s • esc to interrupt)',
  interrupted: '■ Conversation interrupted - use /feedback if something went wrong',
  usage_limit: '■ You’ve hit your usage limit. Try again at Jan 1st, 2030 12:00 AM.',
  error: '■ stream disconnected before completion',
  dialog: ['  Would you like to run this?', '› 1. Yes, proceed (y)', '  Press enter to confirm'],
  chip: (text) => `[Pasted Content ${[...text].length} chars]`,
  emptyBox: () => `› ${dim('Ask Codex to do anything')}`,
  above: () => [],
  footer: () => '  GPT-6-Astra default · ~/project',
};

export const lookOf = (kind: string) => (kind === 'codex' ? codex : claude);

export function draw(picture: Picture): string[] {
  const { kind, history, draft, overlay, working, background } = picture;
  const look = lookOf(kind);
  if (overlay) return [...history, '', ...overlay];
  const rule = '─'.repeat(columns);
  return [
    ...history,
    ...(working ? ['', look.spinner] : []),
    ...(kind === 'codex' && background ? [`  ${background} running · /ps to view`] : look.above()),
    rule,
    ...(draft ? block(look.prompt, draft) : [look.emptyBox(picture)]),
    rule,
    look.footer(picture),
  ];
}
