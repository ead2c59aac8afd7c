"""Turns Hermes's hooks into events for the child, and delivers what the child offers."""

import contextvars
import itertools
import logging
import queue
import sys
import threading
import time
import uuid
from collections.abc import Callable
from typing import Any

from . import hermes
from .child import Child
from .conversations import Conversation, Conversations, Watch
from .hermes import Context, Json

IDLE_CHECK_SECONDS = 0.1
COMMAND_SECONDS = 25.0

logger = logging.getLogger(__name__)


def _drop_notices(message: Json, conversation: Conversation) -> None:
    """Newer versions of Hermes store a reply as it was shown. Notices are not for the agent."""
    if message.get("role") == "assistant" and isinstance(message.get("content"), str):
        for shown in conversation.shown:
            message["content"] = message["content"].removesuffix(shown)


class Questions:
    """The user's commands for the child, and what the child needs from Hermes."""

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


class Plugin:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._conversations = Conversations()
        self._child = Child(self._on_message, self._on_child_end)
        self._questions = Questions(ctx, self._child)
        self.watch = Watch(self._conversations, self._child)
        self._last_failure = ""

    def turn_started(self, **event: Any) -> Json | None:
        if hermes.is_internal_turn(event):
            return None
        with self._conversations.lock:
            conversation = self._note(event, working=True)
            offer = conversation.offer if hermes.takes_context(event) else None
            offer = None if offer and offer.get("needsOwnTurn") else offer
            for message in event.get("conversation_history") or [] if conversation.shown else []:
                _drop_notices(message, conversation)
            if offer:
                self._mark_delivered(conversation, offer["ids"], starts_turn=False)
            self._tell(conversation, "open", lambda: {"prompt": event.get("user_message") or ""})
        return {"context": offer["text"]} if offer else None

    def turn_finished(self, **event: Any) -> None:
        if not hermes.is_internal_turn(event):
            self._end_turn(event, "finished")

    def turn_ended(self, **event: Any) -> None:
        """Follows every turn. It is the only sign of one that failed or was interrupted."""
        conversation = self._conversations.find(event.get("session_id"))
        if conversation and conversation.working and not hermes.is_internal_turn(event):
            self._end_turn(event, "interrupted" if event.get("interrupted") else "error")
        is_last = hermes.surface(self._ctx, event.get("platform") or "") == "once"
        if conversation and is_last:
            # Newer versions abandon a hook after 30 seconds. Python still waits for this thread.
            run = contextvars.copy_context().run
            thread = threading.Thread(target=run, args=(self._finish, conversation), daemon=False)
            thread.start()
            thread.join()

    def _finish(self, conversation: Conversation) -> None:
        if notes := self._questions.ask("finish", conversation.id):
            self._show(conversation, notes)

    def conversation_closed(self, **event: Any) -> None:
        """Its review may still finish, but nothing more is sent to it."""
        if conversation := self._conversations.find(event.get("session_id")):
            with self._conversations.lock:
                conversation.closed = True
                self._tell(conversation, "closed")

    def add_notices(self, **event: Any) -> str | None:
        """Where nothing can be printed, the user's notices follow the agent's next reply."""
        conversation = self._conversations.find(event.get("session_id"))
        # Hermes's own turns also come here, and on a worker thread only `working` tells them apart.
        if not conversation or not conversation.working or hermes.is_internal_turn(event):
            return None
        with self._conversations.lock:
            notices = "".join(f"\n\n{notice}" for notice in conversation.notices)
            conversation.notices.clear()
        if not notices:
            return None
        is_streamed = conversation.platform == "api_server"
        if is_streamed and (stream := hermes.open_stream(conversation.id)):
            stream(notices)
            return None
        conversation.shown.append(notices)
        return f"{event.get('response_text') or ''}{notices}"

    def command(self, arguments: str = "") -> str | None:
        with self._conversations.lock:
            conversation = self._on_screen()
            if conversation:
                self._tell(conversation, "open")
        return self._questions.ask("command", conversation.id if conversation else None, arguments)

    def consult(self, arguments: Json, **call: Any) -> str:
        return self._questions.ask("consult", call.get("session_id") or None, arguments) or ""

    def _note(self, event: Json, *, working: bool) -> Conversation:
        conversation = self._conversations.touch(event.get("session_id"))
        conversation.platform = event.get("platform") or conversation.platform
        conversation.model = event.get("model") or conversation.model
        conversation.context = contextvars.copy_context()
        conversation.working = working
        conversation.closed = False
        return conversation

    def _end_turn(self, event: Json, ending: str) -> None:
        def turn() -> Json:
            prompt = event.get("user_message")
            return {
                "id": str(event.get("turn_id") or uuid.uuid4()),
                "ending": ending,
                "prompt": prompt,
                "reply": event.get("assistant_response"),
                "context": hermes.context_size(self._ctx),
                "messages": hermes.messages_since(prompt, event.get("conversation_history") or []),
            }

        with self._conversations.lock:
            conversation = self._note(event, working=False)
            self._tell(conversation, "turn", turn)
        self._show_late_notes(conversation)

    def _show_late_notes(self, it: Conversation) -> None:
        for note in [] if it.working else self.watch.take_notes(it):
            self._show(it, f"The turn ended before the agent got this note: {note}")

    def _tell(self, it: Conversation, kind: str, details: Callable[[], Json] = dict) -> None:
        it.events += 1
        it.offer = None
        known = {"type": kind, "session": it.id, "event": it.events, "model": it.model}
        known |= {"surface": hermes.surface(self._ctx, it.platform), "working": it.working}
        if it.events == 1:
            known["continues"] = hermes.compressed_from(self._ctx, it.id)
        context = it.context.copy()
        self._child.send(lambda: {**known, **context.run(hermes.place), **details()})

    def _mark_delivered(self, it: Conversation, ids: list[str], *, starts_turn: bool) -> None:
        it.delivered.extend(ids)
        self._tell(it, "delivered", lambda: {"ids": ids, "startsTurn": starts_turn})

    def _on_screen(self) -> Conversation | None:
        """A command comes with no session, and a gateway's could be from any chat."""
        if session := getattr(hermes.classic_cli(self._ctx), "session_id", None):
            conversation = self._conversations.touch(session)
            conversation.platform, conversation.closed = "cli", False
            return conversation
        newest = self._conversations.newest_first()[:1]
        return next((it for it in newest if it.platform in ("cli", "tui") and not it.closed), None)

    def _on_message(self, message: Json) -> None:
        conversation = self._conversations.find(message.get("session"))
        if message["type"] == "notice":
            self._show(conversation, message["text"])
        elif message["type"] == "note":
            if conversation and message["text"]:
                with self._conversations.lock:
                    conversation.notes.append(message["text"])
                self._show_late_notes(conversation)
        elif message["type"] != "offer":
            self._questions.receive(message, conversation)
        elif conversation:
            self._last_failure = ""
            self._accept(conversation, message)

    def _accept(self, it: Conversation, offer: Json) -> None:
        with self._conversations.lock:
            if offer["event"] != it.events or it.working:
                return
            if sent := [note for note in offer["ids"] if note in it.delivered]:
                self._mark_delivered(it, sent, starts_turn=False)
                return
            it.offer = offer if offer["ids"] else None
        if offer["mayStartTurn"] and it.platform == "cli":
            threading.Thread(target=self._inject, args=(it, offer), daemon=True).start()

    def _inject(self, it: Conversation, offer: Json) -> None:
        """Where this fails the offer stays, and joins the conversation's next message."""
        while it.offer is offer:
            with self._conversations.lock:
                if it.offer is not offer or self._on_screen() is not it:
                    return
                if not hermes.is_working(hermes.classic_cli(self._ctx)):
                    if self._ctx.inject_message(offer["text"]):
                        self._mark_delivered(it, offer["ids"], starts_turn=True)
                    return
            time.sleep(IDLE_CHECK_SECONDS)

    def _show(self, it: Conversation | None, notice: str) -> None:
        text = f"advisor: {notice}"
        logger.info("%s", text)
        with self._conversations.lock:
            if it and it.platform != "cli":
                it.notices.append(text)
                return
        # `hermes -z` discards what is written to `sys.stderr`.
        is_once = hermes.surface(self._ctx, "cli") == "once"
        print(text, file=sys.__stderr__ if is_once else sys.stderr, flush=True)

    def _on_child_end(self, cause: str, restarts: bool) -> None:
        self._questions.fail_all(cause)
        conversations = self._conversations.newest_first()
        if cause != self._last_failure:
            self._last_failure = cause
            logger.warning("%s", cause)
            effect = "Restarting it." if restarts else "Turns are not reviewed."
            notice = cause if self._child.closing else f"{cause} {effect}"
            for conversation in conversations[:1]:
                self._show(conversation, notice)
        with self._conversations.lock:
            for conversation in conversations if restarts else []:
                self._tell(conversation, "open")
