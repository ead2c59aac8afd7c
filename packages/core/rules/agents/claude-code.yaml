# src/agents/schema.ts explains each key.
name: Claude Code
family: claude
driver: hooks

modes:
  consult: tool, command
  review: hooks
  lead: hooks
  guard: hooks
  peer: in Herdr
  hierarchy: "`/ah`"

marks:
  - { variable: CLAUDECODE, session: CLAUDE_CODE_SESSION_ID }
folderVariables: [CLAUDE_CONFIG_DIR]
skillFolders: [.claude/skills]

tools:
  shell: [Bash, PowerShell, Monitor]
  edit: [Edit, MultiEdit, Write, NotebookEdit]
  read: [Read, Grep, Glob]
  agent: [Agent, Task]
  question: [AskUserQuestion, ExitPlanMode]
toolInput:
  command: [command]
  paths: [file_path, notebook_path, path]

pane:
  kind: claude
  screen:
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
