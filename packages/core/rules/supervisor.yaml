# The lead in Herdr: how the supervisor watches a worker's pane.

# Herdr's events only prompt a look, because they get lost and replayed.
pollMilliseconds: 1500
settlingPollMilliseconds: 200
resubscribeSeconds: 5

# A turn has ended once the conversation has stood still for this long.
settleMilliseconds: 800
# The same, for a host that may still put a suggestion in its box.
suggestionMilliseconds: 1400
# A prompt that has had no reply and no spinner for this long is taken for lost.
silenceSeconds: 30
# How often the work in hand is sent again to a worker that lost it.
resends: 2

# Background work of these kinds starts another turn when it ends, so the lead waits for it.
# A shell may be a server that never ends: the advisor is only told about those.
resumingWork: "agent|task|workflow"
resumingWorkMinutes: 30

# After a usage limit, a host that shows this goes on by itself, and gets that long to do so.
continuesItself: "set to continue automatically"
continuesItselfSeconds: 120
# A reset time with no date that seems further away than this is one that has passed.
undatedResetHours: 5

# A host's greeting, which tells an empty conversation from a reply that fills the screen.
greeting: 'Claude Code v\d|OpenAI Codex \(v'
# Shown while the user has scrolled a full-screen host away from the end.
scrolled: 'Jump to bottom \(|\d+ new messages? \(|↓ Back to bottom'

# The newest transcripts that are compared with the screen when Herdr names none that fits.
recentTranscripts: 8

# How long each obstacle may last before the lead holds for it. The hold lifts when it is gone.
patienceSeconds:
  dialog: 5
  blocked: 10
  gone: 15
  unrecognised: 60
  scrolled: 60
  draft: 60
  status: 300
# Sends in a row that Herdr refuses before the lead holds.
refusals: 3
refusalPauseSeconds: 5

# The lead's state on the worker's pane expires, unless its supervisor lives to renew it.
marks: { lastSeconds: 180, renewSeconds: 45 }

# How long `lead start` waits for the supervisor's first sign of life.
startSeconds: 4
