# Herdr has no tools of its own: the worker is whichever agent runs in one of its panes.
name: Herdr
driver: panes

modes:
  consult: advisor pane
  review: the agent's hooks
  lead: supervisor pane
  guard: the agent's hooks
  peer: "yes"
  hierarchy: the agent's own

commands: { summary: "Pair an advisor pane, and message other agents, in Herdr" }
