name: Codex
family: gpt
driver: hooks

modes:
  consult: tool, subagent
  review: hooks
  lead: hooks
  guard: hooks
  peer: in Herdr
  hierarchy: subagents

commands: { summary: Set up Codex's own advisor subagent }

marks:
  - { variable: CODEX_THREAD_ID, session: CODEX_THREAD_ID }
  - { variable: CODEX_SANDBOX }
  - { variable: CODEX_SANDBOX_NETWORK_DISABLED }
folderVariables: [CODEX_HOME]
skillFolders: [.agents/skills, .codex/skills]

# A hook sees every command as `Bash`. The transcript keeps the model's own name for one that the
# sandbox refused.
tools:
  shell: [Bash, exec_command]
  edit: [apply_patch]
  read: [view_image]
  agent: [spawn_agent, followup_task, send_input]
  question: [request_user_input]
toolInput:
  command: [command, cmd]
  paths: [path]
  patch: [command]

pane:
  kind: codex
  screen:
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
    model: '(?<=^  )\S{1,60}(?= [a-z]{3,10} · )'
    dialogs: ['^› +\d+\. ', '\b(enter|esc)\b.{0,12}\b(confirm|continue|cancel)\b']
