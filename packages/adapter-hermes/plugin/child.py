"""The `advisor` process, which is spoken to in lines of JSON. Sending never waits."""

import atexit
import contextlib
import json
import os
import queue
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO

from . import hermes
from .hermes import Json

PROTOCOL = 1
SHUTDOWN_SECONDS = 0.9
SILENCE_SECONDS = 60.0
BACKOFF_SECONDS = 60.0
QUICK_RESTARTS = 2
QUEUE_LENGTH = 500

# Hermes keeps provider keys in its environment, so the child gets only these.
PASSED_ON = ["HOME", "USERPROFILE", "SYSTEMROOT", "LANG", "TZ", "TMPDIR", "XDG_CONFIG_HOME"]
PASSED_ON += ["ADVISOR_HOME", "ADVISOR_NO_REVIEW", "ADVISOR_DEBUG", "ADVISOR_API_KEY"]
INSTALL = (
    "Install advisor-kit as the README of its repository says (it needs Node 20.19 or later), "
    "then run `advisor install hermes`."
)


class ChildError(Exception):
    """Holds a sentence for the user."""


def launcher() -> str | None:
    """The script that `advisor install hermes` wrote."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads(Path(__file__).with_name("launcher.json").read_text("utf-8"))
        if record["version"] == 1 and os.access(record["path"], os.X_OK):
            return str(record["path"])
    return None


def environment() -> dict[str, str]:
    variables = {name: value for name in PASSED_ON if (value := os.getenv(name))}
    return {**variables, "PATH": hermes.search_path()}


def _spawn(errors: IO[bytes]) -> "subprocess.Popen[bytes]":
    variables = environment()
    program = launcher() or shutil.which("advisor", path=variables["PATH"])
    if not program:
        raise ChildError(f"The `advisor` command was not found. {INSTALL}")
    try:
        return subprocess.Popen(
            [program, "hermes", "serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=variables,
            # Ctrl+C in Hermes must not reach it. It ends when its input closes.
            start_new_session=True,
        )
    except OSError as error:
        raise ChildError(f"`advisor` could not be started: {error}. {INSTALL}") from error


def _check_greeting(line: bytes) -> None:
    try:
        protocol = json.loads(line)["protocol"]
    except (ValueError, KeyError, TypeError) as error:
        raise ChildError(f"This `advisor` command is not advisor-kit's. {INSTALL}") from error
    if protocol != PROTOCOL:
        raise ChildError(
            f"The plugin speaks protocol {PROTOCOL} and `advisor` speaks {protocol}. "
            "Update advisor-kit, run `advisor install hermes`, and restart Hermes."
        )


class Child:
    """Started by the first message, and again by the first one after its end."""

    def __init__(self, on_message: Callable[[Json], None], on_end: Callable[[str, bool], None]):
        """`on_end` gets the cause, and whether a message would start a new process now."""
        self._on_message = on_message
        self._on_end = on_end
        self._outbox: queue.Queue[Callable[[], Json]] = queue.Queue(QUEUE_LENGTH)
        self._lock = threading.Lock()
        self._writer: threading.Thread | None = None
        self._reader: threading.Thread | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._unanswered_since: float | None = None
        self._ends: list[float] = []
        self.closing = False

    def send(self, build: Callable[[], Json]) -> None:
        """`build` runs on the writer's thread, so a large turn costs the caller nothing."""
        with self._lock:
            if not self._writer:
                self._writer = threading.Thread(target=self._write, name="advisor", daemon=True)
                self._writer.start()
                atexit.register(self._close)
        since = self._unanswered_since
        if self._outbox.full() or (since and time.monotonic() - since > SILENCE_SECONDS):
            self.kill()
        with contextlib.suppress(queue.Full):
            self._outbox.put_nowait(build)

    def try_again(self) -> None:
        self._ends = []

    def kill(self) -> None:
        self._unanswered_since = None
        if process := self._process:
            process.kill()

    def _is_backing_off(self) -> bool:
        self._ends = [at for at in self._ends if time.monotonic() - at < BACKOFF_SECONDS]
        return len(self._ends) > QUICK_RESTARTS

    def _ended(self, cause: str, *, may_restart: bool) -> None:
        self._process = self._unanswered_since = None
        self._ends += [time.monotonic()] * (1 if may_restart else QUICK_RESTARTS + 1)
        if not self.closing:
            self._on_end(cause, not self._is_backing_off())

    def _start(self) -> None:
        errors = tempfile.TemporaryFile()  # noqa: SIM115 (the reader closes it)
        try:
            self._process = _spawn(errors)
        except ChildError as error:
            errors.close()
            self._ended(str(error), may_restart=False)
            return
        self._reader = threading.Thread(
            target=self._read, args=(self._process, errors), name="advisor-reader", daemon=True
        )
        self._reader.start()

    def _write(self) -> None:
        while True:
            build = self._outbox.get()
            try:
                if not self._process and not self.closing and not self._is_backing_off():
                    self._start()
                self._write_one(build)
            except Exception as error:  # This thread must outlive any one message.
                self._on_end(f"A message to `advisor` was lost: {error!r}", False)

    def _write_one(self, build: Callable[[], Json]) -> None:
        process = self._process
        if not process or not process.stdin:
            return
        message = build()
        if message["type"] != "answer":
            self._unanswered_since = self._unanswered_since or time.monotonic()
        # A broken pipe means that it has ended, which the reader reports.
        with contextlib.suppress(OSError):
            process.stdin.write(json.dumps(message, default=str).encode() + b"\n")
            process.stdin.flush()

    def _read(self, process: "subprocess.Popen[bytes]", errors: IO[bytes]) -> None:
        greeted = False
        cause = ""
        try:
            for line in process.stdout or ():
                self._unanswered_since = None
                if greeted:
                    self._on_message(json.loads(line))
                else:
                    _check_greeting(line)
                    greeted = True
        except ChildError as error:
            cause = str(error)
        except Exception as error:
            cause = f"`advisor` sent something unreadable: {error!r}"
        process.kill()
        code = process.wait()
        with errors:
            errors.seek(max(0, errors.tell() - 400))
            said = " ".join(errors.read().decode(errors="replace").split())
        ending = f"`advisor` ended or stopped answering (code {code}). {said}".strip()
        self._ended(cause or (ending if greeted else f"{ending} {INSTALL}"), may_restart=greeted)

    def _close(self) -> None:
        self.closing = True
        self.send(lambda: {"type": "close"})
        if self._reader:
            self._reader.join(SHUTDOWN_SECONDS)
            if self._reader.is_alive():
                self._on_end("Hermes closed before `advisor` had finished.", False)
        # On a busy machine it may still be storing that its conversations are closed.
        if process := self._process:
            process.terminate()
