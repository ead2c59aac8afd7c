# A consult: the worker asks one focused question.

# Per task. `routine` calls serve any moment; the `extra` ones need a recovery among them.
calls: { routine: 2, extra: 1 }

# Further attempts on the same advisor after a failure that may pass.
retries: 1

# New advisors that a task may get after its first one is known to be gone.
replacements: 1

# Claude Code moves a call to the background after two minutes, and invites the worker to go on.
waitNote: >-
  It can take minutes. If your host moves the call to the background, wait for its result: do
  nothing that depends on the advice, and do not ask again.

timeoutSeconds: 300
maxToolCalls: 30

moments:
  plan: before real work starts, when the approach, requirements or risks are not obvious
  recovery: when an error keeps returning, evidence conflicts, or the approach may be wrong
  review: once the work is saved and its checks pass, before you call hard work finished

# The question's six fields, in the order that the advisor reads them.
fields:
  - { name: objective, label: Objective, about: the outcome that the user wants }
  - { name: question, label: Decision needed, about: one exact question }
  - { name: view, label: Current view, about: your plan or hypothesis }
  - {
      name: evidence,
      label: Evidence,
      about: "the behaviour, logs, tests or measurements that bear on it",
    }
  - {
      name: constraints,
      label: Constraints,
      about: "safety, compatibility, scope and what the user requires",
    }
  - { name: uncertainty, label: Uncertainty, about: what you assume or doubt }

brief: >-
  The worker brings you one decision. Argue against its current view, name the risks that it has
  missed, and recommend the smallest next step that will hold. Keep what you confirmed apart from
  what you suspect, and say so when the evidence is too thin. Later messages carry only what has
  changed. Reply briefly under three headings: Recommendation, Risks, Verification.
