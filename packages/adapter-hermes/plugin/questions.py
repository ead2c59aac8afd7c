"""Questions in both directions: the user's commands, and what the child needs from Hermes."""

import contextvars
import itertools
import queue
import threading
from collections.abc import Callable
from typing import Any

from . import hermes
from .child import Child
from .conversations import Conversation
from .hermes import Context, Json

COMMAND_SECONDS = 25.0


class Questions:
    def __init__(self, ctx: Context, child: Child) -> None:
        self._ctx = ctx
        self._child = child
        self._ids = itertools.count(1)
        # Each gets its reply, and before that perhaps how many more seconds to wait.
        self._waiting: dict[int, queue.SimpleQueue[str | float]] = {}
        self._command_context = contextvars.Context()
        self._methods: dict[str, Callable[[Json], object]] = {
            "complete": lambda request: hermes.complete(ctx, request),
            "providers": lambda _: hermes.providers(),
            "models": lambda request: hermes.models(request["provider"]),
            "pick": self._open_picker,
        }

    def ask(self, kind: str, session: str | None, arguments: object = None) -> str | None:
        number = next(self._ids)
        replies = self._waiting[number] = queue.SimpleQueue()
        self._command_context = contextvars.copy_context()
        message = {"type": kind, "id": number, "arguments": arguments, "session": session}
        message.update(hermes.place())
        self._child.try_again()
        self._child.send(lambda: message)
        try:
            reply: str | float = 0.0
            while not isinstance(reply, str):
                reply = replies.get(timeout=COMMAND_SECONDS + reply)
            return reply or None
        except queue.Empty:
            self._child.kill()
            return "`advisor` did not answer, so it is being restarted. Try again."
        finally:
            del self._waiting[number]

    def fail_all(self, cause: str) -> None:
        for reply in list(self._waiting.values()):
            reply.put(cause)

    def receive(self, message: Json, conversation: Conversation | None) -> None:
        if message["type"] == "request":
            context = (conversation.context if conversation else self._command_context).copy()
            threading.Thread(target=context.run, args=(self._answer, message), daemon=True).start()
        elif reply := self._waiting.get(message["id"]):
            reply.put(message["seconds" if message["type"] == "patience" else "text"])

    def _answer(self, request: Json) -> None:
        answer: Json = {"type": "answer", "id": request["id"]}
        try:
            answer["result"] = self._methods[request["method"]](request)
        except Exception as error:  # Each provider has errors of its own. The child sorts them.
            status = getattr(error, "status_code", None)
            answer["error"] = {"name": type(error).__name__, "text": str(error), "status": status}
        self._child.send(lambda: answer)

    def _open_picker(self, request: Json) -> bool:
        def chosen(result: Any) -> str | None:
            if not result.success:
                return str(result.error_message)
            return self.ask("command", None, f"model {result.new_model} {result.target_provider}")

        pick = getattr(self._ctx, "request_model_selection", None)
        current = {"current_provider": request["provider"], "current_model": request["model"]}
        return bool(pick and pick(chosen, **current))
