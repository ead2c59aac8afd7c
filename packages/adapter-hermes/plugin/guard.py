"""Asks the kit's guard hook about each command and file edit, as other hosts do by themselves."""

import json
import logging
import os
import subprocess
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

from . import hermes
from .child import environment, launcher
from .hermes import Json

# The hook ends by itself before this. Newer versions of Hermes give up after 30 seconds.
HOOK_SECONDS = 25.0
BLOCKED = 2
FILE_TOOLS = ("write_file", "patch")

logger = logging.getLogger(__name__)


@lru_cache(maxsize=200)
def _first_seen(_session: str) -> float:
    return time.time() * 1000


def judge_command(**event: Any) -> Json | None:
    """A subagent's calls come here too. Only a block is answered, so approvals are unchanged."""
    session = str(event.get("session_id") or "default")
    started_at = _first_seen(session)
    arguments = event.get("args") or {}
    installed = launcher()
    if not installed or ("command" not in arguments and event.get("tool_name") not in FILE_TOOLS):
        return None
    folder = hermes.shell_folder(event.get("task_id"))
    payload = {
        "session_id": session,
        "started_at": started_at,
        "cwd": str(Path(folder, os.path.expanduser(arguments.get("workdir") or "."))),
        "tool_name": event.get("tool_name"),
        "tool_input": arguments,
    }
    try:
        answer = subprocess.run(
            [str(Path(installed).with_name("hook")), "guard"],
            input=json.dumps(payload, default=str).encode(),
            capture_output=True,
            env=environment(),
            timeout=HOOK_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        logger.warning("The guard did not judge a command: %s. Run `advisor doctor`.", error)
        return None
    said = (answer.stderr or answer.stdout).decode(errors="replace").strip()
    if answer.returncode == BLOCKED:
        return {"action": "block", "message": said}
    if said:
        logger.warning("%s", said)
    return None
