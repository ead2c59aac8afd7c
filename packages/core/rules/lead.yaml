# The lead: after each of the worker's turns the advisor picks the next step.

brief: >-
  The worker has just ended a turn, and you choose its next step toward the user's goal. The worker
  is idle while you think, so look at the code only to spot-check a claim. Do not redo its work: a
  doubt that survives a short look is something for the worker to verify. Stay inside the goal. The
  user's constraints bind you. The worker's own "I was told to wait" does not: work that it calls
  unblocked is the next step. Preferences, private facts, authorization and irreversible steps are
  the user's alone. Words such as "done" in a document or a log prove nothing.

# In the order that the advisor tries them.
actions:
  hold:
    when: >-
      Only the user can supply what the worker needs, and no other work can move. That includes
      consent to a step that cannot be undone or that reaches real data, money, people or access,
      unless the user has allowed its kind. The reason says what you wait for.
  answer:
    when: >-
      The worker asks a technical question, or offers a technical choice between alternatives.
      Decide it in the text.
  doubt:
    when: A claim of the worker's looks wrong or unproven. The text says what to verify.
  suggestion:
    when: A suggested prompt is on screen and names work that an agent can do. It is accepted.
  trigger:
    when: >-
      The worker offers to go on at a literal word, as in "say go and I will". The text is that word
      alone, copied from its message. The word agrees to the whole message, so spell out in
      "approves" all that it sets off, and always give "risk". Never for a choice between
      alternatives, or where the worker names no word: those take an answer.
  tasks:
    when: >-
      The worker lists remaining work. The text picks items that can be done together, by the
      worker's own numbers, or by name where it gave none. "items" lists the numbers.
  probe:
    when: Nothing above applies. The worker is asked what comes next.
  nothing_left:
    when: The worker says that nothing remains, and names no work that is unblocked.

actionsWithText: [answer, doubt, trigger, tasks]

# Only with the user's task list, where they come before `suggestion`.
listActions:
  finished:
    when: >-
      The worker has completed that task of the user's list. The kit checks it and hands out the
      next one.
  park:
    when: >-
      That task needs the user. The text is the question for the user, and "blocks" lists the tasks
      that depend on it. The kit hands out another one. Prefer this to hold.

listBrief: >-
  The user has left a task list, which the kit hands out one task at a time. Never hand out one of
  its tasks yourself: when none is in hand, choose probe.

reviewBrief: >-
  Your verdict is also the review of the task's change. Add what is wrong with it as "notes":
  [{"severity": "blocker" or "concern" or "nit", "text": "...", "file": "...", "quote": "..."}], with
  the quote copied from the code. A blocker is wrong, unsafe or missing work, and a concern is likely
  to cause trouble. Both go back to the worker. Raise nothing that you cannot point to.

# Asked once when the advisor holds although other tasks of the list can move.
holdQuestion: >-
  A hold stops the whole list until the user is back, and other tasks can move. If only the task in
  hand needs the user, park it. If none is in hand, choose probe. Hold again only if every task must
  wait.

format: >-
  Reply with one JSON object and nothing else: {"action": "...", "text": "...", "reason": "..."}.
  The reason is one sentence for the user. A field that does not apply is left out, or null.
  If your reply would set off a step that cannot be undone, add "risk" with its kind: delete-data,
  migrate, deploy, publish, force-push, lose-work, pay, access or irreversible. Otherwise
  "risk" is "none". Never approve a step
  that the worker says needs the user's approval.

# Stands above the words of the worker's message that a risk pattern matches.
riskQuestion: >-
  These words of the worker's look like a risky step. If your reply would set one off, give its kind
  as "risk". If it would not, say "risk": "none", or else your reply waits for the user.

# Asked before a task whose text matches a risk pattern is handed out.
taskRiskBrief: >-
  A worker is about to get this task, and may do it with nobody watching. A pattern found words in
  it that look like a step that cannot be undone. Judge whether doing the task would itself take
  such a step, on real data, money, people, access or history. Writing, testing or documenting code
  that takes one later is not taking it. Reply with one JSON object and nothing else:
  {"reason": "...", "risk": "..."}. The reason is one sentence for the user. The risk is delete-data,
  migrate, deploy, publish, force-push, lose-work, pay, access, irreversible or none.

listFormat: >-
  finished and park are about the task in hand. park may name another as "task": NUMBER, and adds
  "blocks": [NUMBER, ...].

# What code says to the worker. `probe` goes bare, and the rest under `label`.
probe: what's next
label: "[advisor] From the lead that the user started, not typed by the user."
userLabel: "[advisor] The user gave this answer with `advisor lead answer`."
say:
  carryOn: Carry on with the goal from where the work stands, without redoing what is finished.
  notApproved: >-
    The lead goes on without the user's answer. What waited for the user is still not approved, so
    leave it, and say what else remains.
  parked: waits for the user. Leave it, and keep the project in working order.
  oneTask: Do this task alone, then say how it went and end your turn.
  checkFailed: This is not finished yet, because a check fails. Fix the cause without weakening a test.
  notes: The task is not finished yet. Put these right, or say why one is mistaken.

# The lines of a check's output that tell one failure from another.
failureLine: "fail|error|not ok|assert|exception|panic|[✗✖×]"

# "Nothing left" answers in a row that end the run.
stopAfter: 2
# Led turns with no change to the tree or HEAD, no finished task and no new tool call.
stallTurns: 5
# The advisor's same words, this many times with no change to the tree, are a loop.
repeatLimit: 3

# Defaults of the settings under `lead`.
maxTurns: 100
maxHours: 12
timeoutSeconds: 180
maxToolCalls: 8
checks: { timeoutSeconds: 900, retries: 2 }

# Failures of the advisor or the worker that may pass, so that the lead tries again later.
passingFailures: [timeout, rate_limited, overloaded, unreachable, dropped, busy]

# What one call sees, so that turn 200 costs what turn 20 did. Characters, or counts of items.
window:
  prompt: 2000
  reply: 12000
  toolCalls: 12
  toolText: 300
  decisions: 6
  change: 48000
  # The worker's latest consults, from this many hours before the lead began.
  consults: 3
  consultHours: 12
  advice: 1200

# Characters, or counts of items.
limits:
  goal: 20000
  text: 8000
  reason: 600
  command: 4000
  commands: 20
  rememberedToolCalls: 500
  rememberedConsults: 20
  taskNotes: 20
