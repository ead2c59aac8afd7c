name: Hermes
driver: stdio

modes:
  consult: tool, command
  lead: plugin
  review: plugin
  guard: plugin
  peer: in Herdr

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

# The classic command line, in its default skin. claude-code.yaml explains the keys outside `frames`.
pane:
  kind: hermes
  screen:
    rule: "^─{3,}$"
    frames:
      # Starts the input box. A named profile stands before the arrow, or else a sign of what goes
      # on, which is then the footer's first row. Under 64 columns a sign has no arrow after it.
      box: '^(?:(?:[\w.-]+ )?❯|(?<sign>[⚕⚠?✎\u2800-\u28ff]|🔐|🔑)(?: ❯)?)(?: |$)'
      # The row above the box, which joins the footer too.
      status: "^ ⚕ "
      # An earlier prompt stands between two rules, with at most four of its lines.
      prompt: "^● "
      omitted: '^\.\.\. \(\+\d+ more lines?\)$'
      # A reply that was streamed, and one that was printed whole, as Hermes's own excuses are.
      replies:
        - { open: "^╭─ .*╮$", close: "^╰─+╯$", indent: 4, mark: ⚕ }
        - { open: '^ ─ +\S.* ─+$', close: "^ ─{3,}$", indent: 5, mark: ▪ }
      # The notice of a bad ending comes before the excuse, and after the last of these.
      signsAfter: "^[❯⚕] "
    # From here on the patterns see a prompt as `❯ text`, a reply under its mark, and any other row
    # as `· text`.
    prompt: "^❯( |$)"
    reply: "^[⚕▪] "
    wrapMargin: 0
    suggests: false
    greyGhosts: false
    placeholders: ["^msg=interrupt", "^type (?:your answer|1/2/3|password|secret)"]
    pasteChip: '^\[Pasted text #\d+: (?<lines>\d+) lines → [^\]]+\]$'
    signs:
      dialog:
        footer: ["^(?:[⚠?✎]|🔐|🔑)"]
      working:
        footer: ['^[⚕\u2800-\u28ff]']
      usage_limit:
        turn: ['^· ❌ (?:Billing or credits exhausted|Non-retryable error \(HTTP 402\))']
      interrupted:
        # Ctrl-C at an approval leaves only the denial, with no reply after it.
        turn:
          [
            "^· ⚡ (?:Interrupt|Breaking out)",
            "^▪ Operation interrupted",
            "^· ⚠ Approval: .* denied$",
          ]
      error:
        turn: ["^· ❌ "]
    background: {}
    chrome: ['^[ ·] Initializing agent\.\.\.']
    hintAboveBox: false
    # Hermes shows no effort.
    effort: "(?!)"
    # Tokens used, a slash, and the size of the window. A narrow pane leaves them out.
    context: '(?<=│ )[\d.]+[KM]?/[\d.]+[KM]?(?= │)'
    dialogs: ["↑/↓ to select"]

# Hermes has no flag that loads a plugin or chooses its tools, so the shim starts it.
acp:
  program: hermes
  install: pip install 'hermes-agent[acp,mcp]'
  login: hermes setup
  starter: "{folder}/start"
  loaded: session
  files:
    start: |
      #!/bin/sh
      # The program is a script of Hermes's own Python, or the installer's wrapper around one.
      script=$(sed -n 's/^exec "\(.*\/hermes\)" .*/\1/p' "$1")
      python=$(sed -n "1s/^#!\(.*python.*\)/\1/p; 2s/^'''exec' [\"']*\([^\"']*python[0-9.]*\).*/\1/p" "${script:-$1}")
      exec "$python" -I {folder}/shim.py
    shim.py: |
      import json, os, subprocess

      import mcp  # Without it, Hermes drops the kit's server in silence.
      import acp_adapter.entry as entry
      import hermes_cli.plugins as plugins
      import run_agent
      import toolsets
      from tools.environments.local import _find_bash
      from tools.terminal_tool import _get_env_config

      IS_ADVISOR = os.path.exists("{folder}/brief.instructions.md")


      def hook(message):
          text = json.dumps(message, default=str)
          done = subprocess.run("{folder}/hook", input=text, capture_output=True, text=True, check=True)
          return json.loads(done.stdout).get("hookSpecificOutput", {})


      def invoke_hook(name, inner=plugins.invoke_hook, **call):
          if name == "pre_tool_call":
              try:
                  answer = hook({"tool_name": call["tool_name"], "tool_input": call["args"]})
              except Exception as error:  # Hermes would run the tool.
                  answer = {"permissionDecisionReason": str(error)}
              if "permissionDecisionReason" in answer:
                  return [{"action": "block", "message": answer["permissionDecisionReason"]}]
          # The user's plugins include the kit's own, which must not review or lead this session.
          return inner(name, **call) if name == "pre_tool_call" else []


      class Agent(run_agent.AIAgent):
          def __init__(self, **options):
              options["model"] = os.environ.get("ADVISOR_KIT_MODEL") or options["model"]
              if IS_ADVISOR:
                  with open("{folder}/brief.instructions.md", encoding="utf-8") as brief:
                      options["ephemeral_system_prompt"] = brief.read()
                  options.update(enabled_toolsets=["hermes-acp"], skip_context_files=True)
              elif _get_env_config()["env_type"] != "local":
                  raise RuntimeError("Its terminal.backend is not local, so commands would leave the sandbox")
              elif _find_bash() != "{folder}/bin/bash":
                  raise RuntimeError("Hermes would not start commands in the sandbox")
              super().__init__(**options, skip_memory=True)
              hook({})

          def _invoke_api_request_error_hook(self, **error):
              # It would wait in silence, for minutes at a time.
              if error.get("status_code") == 429 and not self._fallback_chain:
                  hook({"failure": f"429 {error.get('error_message')}"})

          def run_conversation(self, *args, **options):
              # Hermes ends a failed turn as if it had gone well.
              try:
                  result = super().run_conversation(*args, **options)
              except Exception as error:
                  result = {"error": str(error)}
              if result.get("failed") or result.get("error"):
                  hook({"failure": result.get("error") or result.get("final_response") or "failed"})
              return result


      # Its other tools run code, or write its own memory and skills, outside the sandbox.
      WORKER_TOOLS = ["terminal", "process", "read_file", "write_file", "patch", "search_files", "todo", "skills_list"]
      toolsets.TOOLSETS["hermes-acp"]["tools"] = [] if IS_ADVISOR else WORKER_TOOLS
      plugins.invoke_hook = invoke_hook
      run_agent.AIAgent = Agent
      entry.main([])
  advisor: {}
  worker:
    confinedBy: shell
    approves: [edit]
