# The Hermes plugin, and the Node process that it starts.

# Its id in Hermes's config. Another author's plugin has the id `advisor`.
plugin: advisor-kit

# Both sides must speak the same one. The plugin has its own copy in child.py.
protocol: 1

# How prompts begin that Hermes sends by itself, for a background process or a standing goal.
hostPrompts: ["[IMPORTANT:", "[Continuing toward"]

# When Hermes exits, a running review gets this long. The plugin waits less than a second in all.
closingGraceMs: 500

# How often an offered message is compared with the store, which other processes also change.
recheckMs: 2000

listSeconds: 20
listLength: 200
commandLength: 10000

# The state of hermes-advisor-plugin, under a profile's home. It is read once and never changed.
predecessor:
  plugin: advisor
  settings: [advisor/state.json, plugins/advisor/state.json]
  sessions: advisor/sessions
  fileBytes: 5000000
  files: 10000
