name: Hermes
driver: stdio

modes:
  consult: tool, command
  lead: plugin
  review: plugin
  guard: plugin
  peer: in Herdr

commands: { summary: The other end of the Hermes plugin, internal: true }
offCommand: /advisor off

marks:
  - { variable: HERMES_SESSION_ID, session: HERMES_SESSION_ID }

tools:
  shell: [terminal]
  edit: [write_file, patch]
  read: [read_file, search_files]
  agent: [delegate_task]
  question: [clarify]
toolInput:
  command: [command]
  folder: [workdir]
  paths: [path]
  patch: [patch]

# The classic command line, in its default skin. claude-code.yaml explains the keys outside `frames`.
pane:
  kind: hermes
  screen:
    rule: "^─{3,}$"
    frames:
      # Starts the input box. A named profile stands before the arrow, or else a sign of what goes
      # on, which is then the footer's first row. Under 64 columns a sign has no arrow after it.
      box: '^(?:(?:[\w.-]+ )?❯|(?<sign>[⚕⚠?✎\u2800-\u28ff]|🔐|🔑)(?: ❯)?)(?: |$)'
      # The row above the box, which joins the footer too.
      status: "^ ⚕ "
      # An earlier prompt stands between two rules, with at most four of its lines.
      prompt: "^● "
      omitted: '^\.\.\. \(\+\d+ more lines?\)$'
      # A reply that was streamed, and one that was printed whole, as Hermes's own excuses are.
      replies:
        - { open: "^╭─ .*╮$", close: "^╰─+╯$", indent: 4, mark: ⚕ }
        - { open: '^ ─ +\S.* ─+$', close: "^ ─{3,}$", indent: 5, mark: ▪ }
      # The notice of a bad ending comes before the excuse, and after the last of these.
      signsAfter: "^[❯⚕] "
    # From here on the patterns see a prompt as `❯ text`, a reply under its mark, and any other row
    # as `· text`.
    prompt: "^❯( |$)"
    reply: "^[⚕▪] "
    wrapMargin: 0
    suggests: false
    greyGhosts: false
    placeholders: ["^msg=interrupt", "^type (?:your answer|1/2/3|password|secret)"]
    pasteChip: '^\[Pasted text #\d+: (?<lines>\d+) lines → [^\]]+\]$'
    signs:
      dialog:
        footer: ["^(?:[⚠?✎]|🔐|🔑)"]
      working:
        footer: ['^[⚕\u2800-\u28ff]']
      usage_limit:
        turn: ['^· ❌ (?:Billing or credits exhausted|Non-retryable error \(HTTP 402\))']
      interrupted:
        # Ctrl-C at an approval leaves only the denial, with no reply after it.
        turn:
          [
            "^· ⚡ (?:Interrupt|Breaking out)",
            "^▪ Operation interrupted",
            "^· ⚠ Approval: .* denied$",
          ]
      error:
        turn: ["^· ❌ "]
    background: {}
    chrome: ['^[ ·] Initializing agent\.\.\.']
    hintAboveBox: false
    # Hermes shows no effort.
    effort: "(?!)"
    # Tokens used, a slash, and the size of the window. A narrow pane leaves them out.
    context: '(?<=│ )[\d.]+[KM]?/[\d.]+[KM]?(?= │)'
    dialogs: ["↑/↓ to select"]
