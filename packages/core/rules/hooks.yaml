# Lead and review inside Claude Code and Codex, through their hooks.

# A transcript is read from its end, and only as far back as the last turn began.
transcript:
  # A longer turn is read from here on, without its prompt.
  turnBytes: 67108864
  # A longer row, which is an image or a dump, is passed over.
  rowBytes: 16777216
  # The newest calls are kept.
  toolCalls: 400
  # Longer texts lose their middle.
  messageLength: 200000
  toolTextLength: 20000

# What the host allows a hook. The Stop hook must outlast the advisor and the checks; if it does
# not, the waiter finishes the step. Claude Code's timers overflow past 24 days.
timeoutSeconds: { stop: 21600, waiter: 2000000, prompt: 30, closing: 3 }

# How often a waiter looks at a few file stamps, and at whether its host still runs.
pollMs: 500

# How long a host may take to write a turn's last message, or an Esc, to the transcript.
flushSeconds: 5

# How long a host may take to run its Stop hook, or to act on its answer, before the waiter steps in.
graceSeconds: 8

# How long a wake-up may stay in the host's queue before the user is told.
wakeSeconds: 60

# Sent only so that the prompt hook runs. That hook refuses it, so no model reads it.
doorbell: "[advisor] A status line for the user. It needs no reply."

# Follows notes that reopen a headless run.
answerAgain: >-
  A script reads your last message. After you have dealt with this, give your whole answer again, in
  the form that was asked for.

# Killed waiters of one conversation that are replaced by themselves.
replacedWaiters: 5
