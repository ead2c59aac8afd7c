name: Gemini CLI
family: gemini
driver: hooks

modes:
  consult: tool, command
  review: hooks
  lead: hooks
  guard: hooks

marks:
  - { variable: GEMINI_CLI }
skillFolders: [.agents/skills, .gemini/skills]
unguarded: when an editor starts it (`gemini --acp`), because it then runs no hooks

tools:
  shell: [run_shell_command]
  edit: [write_file, replace]
  read: [read_file, read_many_files, grep_search, glob, list_directory]
  agent: [invoke_agent]
  question: [ask_user, exit_plan_mode]
toolInput:
  command: [command]
  folder: [dir_path]
  paths: [file_path, dir_path, include]
resultField: llmContent
