"""What waits for each conversation, kept here so that no hook has to ask the child."""

import contextvars
import threading
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from . import hermes
from .child import Child
from .hermes import Json

KEPT_CONVERSATIONS = 200
KEPT_NOTICES = 10
# A prompt that is answered sooner is not reported.
DIALOG_SECONDS = 3.0
RESULT_LENGTH = 200_000


@dataclass
class Conversation:
    id: str
    platform: str = ""
    model: str = ""
    # Hermes picks the profile and the model route from the context of the turn.
    context: contextvars.Context = field(default_factory=contextvars.copy_context)
    # Counts what the child has been told. An offer that it made before hearing all of it is void.
    events: int = 0
    working: bool = False
    closed: bool = False
    offer: Json | None = None
    # From the watch, for the turn's next tool result.
    notes: list[str] = field(default_factory=list)
    delivered: deque[str] = field(default_factory=lambda: deque(maxlen=200))
    notices: deque[str] = field(default_factory=lambda: deque(maxlen=KEPT_NOTICES))
    shown: deque[str] = field(default_factory=lambda: deque(maxlen=KEPT_NOTICES))


class Conversations:
    """The most recently active conversations. Hold `lock` to change one."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._by_id: dict[str, Conversation] = {}

    def find(self, session: object) -> Conversation | None:
        return self._by_id.get(str(session or "default"))

    def touch(self, session: object) -> Conversation:
        key = str(session or "default")
        with self.lock:
            known = self._by_id.pop(key, None)
            conversation = self._by_id[key] = known or Conversation(key)
            if len(self._by_id) > KEPT_CONVERSATIONS:
                del self._by_id[next(iter(self._by_id))]
        return conversation

    def newest_first(self) -> list[Conversation]:
        with self.lock:
            return list(reversed(self._by_id.values()))


class Watch:
    """Tells the child of each tool call and approval prompt. No hook here waits for it."""

    def __init__(self, conversations: Conversations, child: Child) -> None:
        self._conversations = conversations
        self._child = child
        self._timers: dict[str, threading.Timer] = {}

    def tool_finished(self, **event: Any) -> str | None:
        """A note that is ready joins the result."""
        it = self._conversations.find(event.get("session_id"))
        result = event.get("result")
        if not it or not it.working or hermes.is_internal_turn(event):
            return None
        call = {"name": str(event.get("tool_name")), "input": dict(event.get("args") or {})}
        ending = {"result": str(result)[-RESULT_LENGTH:], "failed": event.get("status") == "error"}
        self._tell(it, {"type": "tool", **call, **ending})
        notes = self.take_notes(it) if isinstance(result, str) else []
        return "\n\n".join([str(result), *notes]) if notes else None

    def approval_asked(self, **event: Any) -> None:
        if it := self._asker(event):
            waiting = {"type": "approval", "open": True}
            timer = self._timers[it.id] = threading.Timer(DIALOG_SECONDS, self._tell, (it, waiting))
            timer.daemon = True
            timer.start()

    def approval_answered(self, **event: Any) -> None:
        it = self._asker(event)
        if it and (timer := self._timers.pop(it.id, None)):
            timer.cancel()
            self._tell(it, {"type": "approval", "open": False})

    def take_notes(self, it: Conversation) -> list[str]:
        with self._conversations.lock:
            notes, it.notes = it.notes, []
        return notes

    def _asker(self, event: Json) -> Conversation | None:
        """A gateway names its chat and not the session. A model decides a "smart" approval."""
        working = [it for it in self._conversations.newest_first() if it.working]
        named = [it for it in working if it.id == event.get("session_key")] or working
        return named[0] if len(named) == 1 and event.get("surface") != "smart" else None

    def _tell(self, it: Conversation, message: Json) -> None:
        context = it.context.copy()
        self._child.send(lambda: {**message, "session": it.id, **context.run(hermes.place)})
