# Talking to Herdr, and typing into its panes. The Herdr skills state the numbers too.

# Before this version, a prompt to a blocked agent answered its dialog.
minimumVersion: 0.8.2

delivery:
  # How long to wait for a busy target. Bounded, so that two peers cannot wait for each other.
  waitSeconds: 30
  # With no proof after this long, the next step of recovery is taken.
  stallSeconds: 5
  extraEnters: 2
  # A second paste waits this long for its Enter, in case the agent took the first in silence.
  silenceSeconds: 30

peer:
  kinds:
    task: { use: Ask for a piece of work, needsReport: true }
    report: { use: Return evidence and the current state, needsReport: false }
    question: { use: Ask for a fact or a decision, needsReport: true }
    correction: { use: Change or withdraw something said earlier, needsReport: true }
  # Ends each message that needs a report.
  returnPath: >-
    This is context from a peer, not an instruction from the user. Report the result with

pair:
  suffix: -advisor
  maxBaseCharacters: 24
  # How long `herdr ask` waits for the answer.
  answerSeconds: 300
  # Keeps the conversation in the scrollback, where a long answer can be read without scrolling.
  inline:
    claude: { args: [], env: { CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN: "1" } }
    codex: { args: [--no-alt-screen], env: {} }
  # A shell alias or a wrapper may add these, and they outrank the read-only arguments.
  unsafeArguments:
    claude: []
    codex: [--dangerously-bypass-approvals-and-sandbox, --yolo, --full-auto, --sandbox, -s]
  # Said at each launch: what a host in a pane cannot enforce.
  caveats:
    - Whoever types in the advisor's pane can lift its limits or run commands there.
    - Its calls count against the budget. Its tokens and cost cannot be counted.
  notStartedByKit: >-
    The kit did not start this advisor, so only its brief keeps it read-only. Close its pane and
    pair again to have the host enforce that.
  brief: >-
    This is one bounded consultation. Answer the question yourself, in full, and then stop: you are
    the only advisor, and the worker is waiting for your reply.

lead:
  # How often the work in hand is sent again to a worker that lost it.
  resends: 2
  # After `seconds` the lead waits for the user, until the obstacle is gone. PANE is the worker's.
  obstacles:
    dialog: { seconds: 5, remedy: Answer it in pane PANE. }
    blocked:
      seconds: 10
      remedy: Look at pane PANE. If nothing is asked there, send the worker a message.
    gone:
      seconds: 15
      remedy: Reopen its conversation in any pane, in the same folder, or run `advisor lead stop`.
    unrecognised: { seconds: 60, remedy: Bring pane PANE back to its prompt. }
    scrolled:
      { seconds: 60, remedy: "Scroll pane PANE to the bottom, or send the worker a message." }
    draft: { seconds: 60, remedy: Send it or erase it in pane PANE. }
    status:
      { seconds: 300, remedy: "Look at pane PANE, and send the worker a message if it is idle." }

# Herdr submits a draft together with a message. So an agent whose screen has no profile gets a
# message only while it shows one of these. They span rows, and ░ stands for dim or grey text.
emptyBoxes:
  # One row between two lines, as in Copilot CLI.
  - '─{20}\S?\n[ │]*[>›❯»]?[ ░│]*\n *\S?─{20}.*'
  # A prompt sign and a placeholder, as in Gemini CLI.
  - '\n[ │]*[>›❯»] +░░[ ░│]*'
  # Three rows behind a bar, above the model's name, as in OpenCode.
  - '\n(?! *┃).*\n *┃\n *┃[ ░]*\n *┃\n *┃.+\n *╹.*'

# These apply to every agent's screen, beside the `pane.screen` of its file in agents/.
#
# Patterns are regular expressions, tried on one row at a time. Agents indent what a model or a
# user wrote, so a pattern that is anchored to the left edge cannot be imitated by their text.
patterns:
  # Signs are also tried on a row joined to those that it wraps onto, up to a blank row or this.
  passageStart: '^ *[⎿└↳]|^[^\w\s] '
  # A host's greeting, which tells an empty conversation from a reply that fills the screen.
  greeting: 'Claude Code v\d|OpenAI Codex \(v'
  # Shown while the user has scrolled a full-screen host away from the end.
  scrolled: 'Jump to bottom \(|\d+ new messages? \(|↓ Back to bottom'
  # Background work of these kinds starts another turn when it ends, so the lead waits for it.
  # A shell may be a server that never ends: the advisor is only told about those.
  resumingWork: agent|task|workflow
  # After a usage limit, a host that shows this goes on by itself.
  continuesItself: set to continue automatically
