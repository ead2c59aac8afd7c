packages:
  - packages/*
  - tooling/*

# Lets one command set up a fresh clone.
verifyDepsBeforeRun: install

# Puts `advisor` in node_modules/.bin. A `workspace:` entry in the root manifest would do
# the same, but npm could then no longer install the repository from git.
publicHoistPattern:
  - "@advisor-kit/*"

allowBuilds:
  esbuild: false

catalog:
  execa: 9.6.1
  yaml: 2.9.1
  zod: 4.6.7
