# How to read an agent's terminal interface, by Herdr's name for the kind of agent.
#
# Patterns are regular expressions, tried on one row at a time. Agents indent what a model or a
# user wrote, so a pattern that is anchored to the left edge cannot be imitated by their text.

# Signs and chrome are also tried on a row joined to those that it wraps onto, up to a blank row or
# one that starts with a mark of its own.
passage: { maxRows: 12, start: '^ *[⎿└↳]|^[^\w\s] ' }

# Rows under the input box. With more than this, the box is a leftover and not the live one.
maxFooterRows: 16

profiles:
  claude:
    name: Claude Code
    # The input box is the rows between the last two rules. A rule may carry a title.
    rule: "^─{3}.*─$"
    # Starts the box's first row, and each earlier prompt.
    prompt: "^❯( |$)"
    # Starts each block that the agent wrote.
    reply: "^[●⏺] "
    # Columns at the right edge that a draft never fills.
    wrapMargin: 3
    # Dim text in the box is a suggestion, unless it is one of these.
    suggests: true
    # Light themes draw that text in grey instead.
    greyGhosts: true
    placeholders:
      - '^Try "'
      - "^Send a message to"
      - "^Press up to edit"
      - "^Message @"
    # What a long paste collapses to. A named group must agree with the text that was pasted.
    pasteChip: '^\[Pasted text #\d+(?: \+(?<newlines>\d+) lines?)?\]$'
    # `footer` is under the box; `turn` is above it, from the latest prompt or reply on.
    signs:
      dialog:
        footer: ["[Ee]nter to (select|confirm|view)"]
      working:
        footer: ["esc to interrupt"]
        turn: ['^[·✢✳✶✻✽*] [^·]{1,200}…( \(|$)', "^[·✢✳✶✻✽*] .{0,200}Retrying in"]
      usage_limit:
        footer: ["^ +⚠ Usage limit reached"]
        turn: ["^  ⎿ +You['’]ve hit your", "^∷ Usage limit reached"]
      interrupted:
        turn: ["^  ⎿ +Interrupted"]
      error:
        turn: ["^(∷|  ⎿) +API Error"]
    # Work that goes on after the turn, and may start another.
    background:
      footer: ['\b\d+ (?:[\w-]+ ){0,2}(?:shell|task|agent|monitor|workflow)s?\b']
      turn:
        [
          '(?<=^✻ .{0,80} · )\d+ .{1,60} still running',
          '(?<=^✻ Waiting for )\d+ .{1,60}(?= to finish)',
        ]
    # Rows that are not part of the conversation.
    chrome: ["^[·✢✳✶✻✽*] ", "^  ⎿ +Tip: ", "^※ recap: "]
    # A right-aligned hint may sit on the row above the box.
    hintAboveBox: true
    # The reasoning effort, in that hint or in the footer.
    effort: '\b[a-z]{3,12}(?= · /effort)'
    # Any of these on a screen with no input box makes it a dialog.
    dialogs:
      ['^ *❯ +\d+\. ', "[Ee]sc to (cancel|close|exit)", "[Ee]nter to (select|confirm|continue)"]

  codex:
    name: Codex
    rule: "^─{3}.*─$"
    prompt: "^›( |$)"
    reply: "^• "
    # Starts a prompt that waits for the running turn, where that differs from any other.
    queued: "^  ↳ "
    wrapMargin: 1
    suggests: false
    greyGhosts: false
    placeholders: []
    pasteChip: '^\[Pasted Content (?<characters>\d+) chars\](?: #\d+)?$'
    signs:
      dialog:
        footer: ["[Ee]nter to (confirm|submit)"]
      working:
        turn: ['^[•◦] .{1,200}\(\d+[hms][\dhms ]* •']
      usage_limit:
        turn: ["^■ (You['’]ve hit your usage|Quota exceeded)"]
      interrupted:
        turn: ["^■ Conversation interrupted"]
      error:
        turn: ["^■ "]
    background:
      turn: ['(?<=^  )\d+ background terminals?(?= running)']
    chrome:
      - '^[•◦] .{1,200}\(\d+[hms][\dhms ]* •'
      - '^[ ▸] Worked for <?\d+[hms]'
      - "^  └ Tip: "
      - '^  \d+ background terminals? running'
    hintAboveBox: false
    effort: '(?<=^  \S{1,60} )(minimal|low|medium|high|xhigh|max|ultra)\b'
    dialogs: ['^› +\d+\. ', '\b(enter|esc)\b.{0,12}\b(confirm|continue|cancel)\b']
