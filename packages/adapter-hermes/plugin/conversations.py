"""What waits for each conversation, kept here so that no hook has to ask the child."""

import contextvars
import threading
from collections import deque
from dataclasses import dataclass, field

from .hermes import Json

KEPT_CONVERSATIONS = 200
KEPT_NOTICES = 10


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
