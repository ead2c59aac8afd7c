name: Hermes
driver: stdio

modes:
  consult: tool, command
  lead: plugin
  review: plugin
  guard: plugin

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
