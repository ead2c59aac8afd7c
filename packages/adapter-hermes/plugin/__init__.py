"""Gives the agent advisor-kit's advisor. The rules live in the `advisor` command."""

import json
from pathlib import Path

from .guard import judge_command
from .hermes import Context
from .plugin import Plugin


def register(ctx: Context) -> None:
    """Starts nothing: Hermes also calls this to validate a plugin."""
    plugin = Plugin(ctx)
    ctx.register_hook("pre_llm_call", plugin.turn_started)
    ctx.register_hook("pre_tool_call", judge_command)
    ctx.register_hook("transform_llm_output", plugin.add_notices)
    ctx.register_hook("post_llm_call", plugin.turn_finished)
    ctx.register_hook("on_session_end", plugin.turn_ended)
    ctx.register_hook("on_session_finalize", plugin.conversation_closed)
    ctx.register_hook("transform_tool_result", plugin.watch.tool_finished)
    ctx.register_hook("pre_approval_request", plugin.watch.approval_asked)
    ctx.register_hook("post_approval_response", plugin.watch.approval_answered)
    schema = json.loads(Path(__file__).with_name("consult.json").read_text("utf-8"))
    ctx.register_tool(name="consult", toolset="advisor", schema=schema, handler=plugin.consult)
    ctx.register_command(
        "advisor",
        plugin.command,
        description="Ask a second model, have it review each turn, or be led by it",
        args_hint="[ask|lead|status|on|off|model|provider|test|reject|help]",
    )
