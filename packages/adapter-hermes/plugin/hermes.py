"""All that the plugin knows about Hermes. What is not public API is looked up, never assumed."""

import importlib
import os
import sys
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import CodeType
from typing import Any, Protocol

Json = dict[str, Any]

# Nobody reads these conversations, and none has a next turn for advice to join.
UNATTENDED_PLATFORMS = ("subagent", "curator", "cron")
SINGLE_QUERY_FLAGS = ("-q", "--query", "-z", "--oneshot")
MESSAGE_FIELDS = ("role", "content", "name", "tool_calls", "tool_call_id")


class Context(Protocol):
    """The part of Hermes's PluginContext that every supported version has."""

    @property
    def llm(self) -> Any: ...

    def register_hook(self, hook_name: str, callback: Callable[..., object]) -> None: ...

    def register_command(
        self, name: str, handler: Callable[[str], str | None], description: str, args_hint: str
    ) -> None: ...

    def register_tool(
        self, name: str, toolset: str, schema: Json, handler: Callable[..., str]
    ) -> None: ...

    def inject_message(self, content: str) -> bool: ...


def _lookup(module: str, name: str) -> Any:
    try:
        return getattr(importlib.import_module(module), name, None)
    except ImportError:
        return None


def place() -> Json:
    """The profile and the working folder. In a gateway, both depend on the calling context."""
    find_home = _lookup("hermes_constants", "get_hermes_home")
    find_cwd = _lookup("agent.runtime_cwd", "resolve_agent_cwd")
    home = find_home() if find_home else os.getenv("HERMES_HOME") or Path.home() / ".hermes"
    cwd = find_cwd() if find_cwd else "."
    return {"home": str(Path(home).resolve()), "cwd": str(Path(cwd).resolve())}


def shell_folder(task: str | None) -> str:
    """Where the terminal tool runs its next command: it remembers each `cd`."""
    find_key = _lookup("tools.approval", "get_current_session_key")
    find_folder = _lookup("tools.terminal_tool", "get_session_cwd")
    key = (find_key(default="") if find_key else "") or task
    return str((find_folder(key) if find_folder else None) or place()["cwd"])


def search_path() -> str:
    """PATH, and after it the Node that Hermes's own installer provides."""
    find = _lookup("hermes_constants", "iter_hermes_node_dirs")
    folders = [os.environ.get("PATH", ""), *map(str, find() if find else [])]
    return os.pathsep.join(filter(None, folders))


def is_internal_turn(event: Mapping[str, Any]) -> bool:
    """Hermes's own memory and skill review runs under the id of the user's conversation."""
    prompt = event.get("user_message")
    return (
        event.get("platform") in UNATTENDED_PLATFORMS
        or threading.current_thread().name == "bg-review"
        or (
            isinstance(prompt, str)
            and prompt.startswith("Review the conversation above and ")
            and ("memory" in prompt or "skill" in prompt)
        )
    )


def takes_context(event: Mapping[str, Any]) -> bool:
    """Hermes drops a plugin's context from a message that holds a picture."""
    history = event.get("conversation_history") or [{}]
    contents = (event.get("user_message"), history[-1].get("content"))
    return not any(isinstance(content, list) for content in contents)


def messages_since(prompt: object, history: Sequence[Mapping[str, Any]]) -> list[Json]:
    """The messages of the last turn. Hermes adds user messages of its own inside a turn."""
    prompts = [at for at, message in enumerate(history) if message.get("role") == "user"]
    exact = [at for at in prompts if history[at].get("content") == prompt]
    start = (exact or prompts or [-1])[-1] + 1
    return [{key: it[key] for key in MESSAGE_FIELDS if key in it} for it in history[start:]]


def classic_cli(ctx: Context) -> Any:
    """The interactive command line, which alone can be sent a message. None anywhere else."""
    return getattr(getattr(ctx, "_manager", None), "_cli_ref", None)


def context_size(ctx: Context) -> Json | None:
    """The tokens in the last request, and how many fit."""
    agent = getattr(classic_cli(ctx), "agent", None)
    counter = getattr(agent, "context_compressor", None)
    used = getattr(counter, "last_prompt_tokens", 0) or 0
    return {"used": used, "window": getattr(counter, "context_length", None)} if used > 0 else None


def surface(ctx: Context, platform: str) -> str:
    """A single query calls itself the command line too, but exits after one turn."""
    is_once = any(word.split("=")[0] in SINGLE_QUERY_FLAGS for word in sys.argv[1:])
    return "once" if platform == "cli" and is_once and not classic_cli(ctx) else platform


def compressed_from(ctx: Context, session: str) -> str | None:
    """The id that this conversation had, where compressing it made a new one."""
    find = getattr(getattr(classic_cli(ctx), "_session_db", None), "get_session", None)
    parent = (find(session) or {}).get("parent_session_id") if find else None
    was_compressed = find and parent and (find(parent) or {}).get("end_reason") == "compression"
    return str(parent) if was_compressed else None


def _names_agent(code: CodeType) -> bool:
    return "agent" in (*code.co_varnames, *code.co_cellvars, *code.co_freevars)


def open_stream(session: str) -> Callable[[str], object] | None:
    """The API server drops a transformed reply that it has streamed. Hooks get no stream.

    The agent is on this thread's stack or, in newer versions, on that of the thread that waits.
    """
    for top in sys._current_frames().values():
        for frame, _ in traceback.walk_stack(top):
            agent = frame.f_locals.get("agent") if _names_agent(frame.f_code) else None
            if getattr(agent, "session_id", None) == session:
                return getattr(agent, "stream_delta_callback", None)
    return None


def is_working(cli: Any) -> bool:
    """It still is for a moment after the last hook, and a message would interrupt it."""
    queued = getattr(cli, "_pending_input", None)
    return bool(getattr(cli, "_agent_running", False) or (queued and not queued.empty()))


def complete(ctx: Context, request: Json) -> Json:
    result = ctx.llm.complete(
        messages=request["messages"],
        provider=request["provider"] or None,
        model=request["model"] or None,
        timeout=request["timeoutSeconds"],
        purpose="review",
    )
    usage = getattr(result, "usage", None)
    return {
        "text": result.text or "",
        "model": getattr(result, "model", None),
        "inputTokens": getattr(usage, "input_tokens", 0),
        "cachedInputTokens": getattr(usage, "cache_read_tokens", 0),
        "outputTokens": getattr(usage, "output_tokens", 0),
        "costUsd": getattr(usage, "cost_usd", None),
    }


def providers() -> list[str]:
    find = _lookup("hermes_cli.models", "list_available_providers")
    load_config = _lookup("hermes_cli.config", "load_config")
    own = (load_config().get("custom_providers") if load_config else None) or []
    names = [it["name"] for it in own if isinstance(it, dict) and it.get("name")]
    custom = [f"custom:{name.lower().replace(' ', '-')}" for name in names]
    return [it["id"] for it in (find() if find else [])] + custom


def models(provider: str) -> list[str]:
    """Without a provider, those of the one that the agent uses."""
    load_config = _lookup("hermes_cli.config", "load_config")
    main = load_config().get("model") if load_config else None
    name = provider or (main.get("provider") if isinstance(main, dict) else None)
    find = _lookup("hermes_cli.models", "provider_model_ids")
    return list(find(name)) if find and name else []
