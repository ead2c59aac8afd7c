"""Has advisor-kit review each finished turn. The rules live in the `advisor` command."""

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
    ctx.register_command(
        "advisor",
        plugin.command,
        description="Review every turn with a second model",
        args_hint="[status|on|off|model|provider|test|reject|help]",
    )
