"""A scratch folder and the tools that run in it. Neither outlives the `with` block, however that ends."""

import contextlib
import itertools
import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from glasscore.toolchain.options import refusal

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_SECONDS_TO_NOTICE_A_SIGNAL = 0.1
_DISK_FULL = ("No space left on device", "Disk quota exceeded", "File size limit exceeded", "File too large")


@dataclass(frozen=True)
class Completed:
    succeeded: bool
    output: str
    messages: str


class Workshop:
    def __init__(self) -> None:
        try:
            self._folder = tempfile.TemporaryDirectory(prefix="glasscore-", ignore_cleanup_errors=True)
        except OSError as error:
            advice = "free some space, or set TMPDIR"
            raise refusal("environment", f"cannot make a temporary folder: {error.strerror}", advice) from error
        self._environment = {**os.environ, "LC_ALL": "C", "TMPDIR": self._folder.name}
        self._numbers = itertools.count()
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._pools = contextlib.ExitStack()
        self._closed = False

    def __enter__(self) -> "Workshop":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
            running = list(self._running)
        for process in running:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self._pools.close()  # A thread may still be writing in the folder
        self._folder.cleanup()

    def path(self, name: str) -> Path:
        """A new path, ending in `name`."""
        return Path(self._folder.name, f"{next(self._numbers)}-{name}")

    def write(self, name: str, text: str) -> Path:
        path = self.path(name)
        path.write_bytes(text.encode(errors="surrogateescape"))
        return path

    def run(self, command: Sequence[str | Path], given: str = "") -> Completed:
        process = self._start(command)
        output, messages = process.communicate(given.encode(errors="surrogateescape"))
        with self._lock:
            self._running.discard(process)
        done = Completed(process.returncode == 0, output.decode(errors="surrogateescape"), os.fsdecode(messages))
        if not done.succeeded and (process.returncode == -signal.SIGXFSZ or any(map(done.messages.count, _DISK_FULL))):
            raise refusal(
                "environment", f"the disk is full: cannot write in {tempfile.gettempdir()}", "free some space"
            )
        return done

    def require(self, command: Sequence[str | Path], given: str = "") -> str:
        """The output of a tool that no fault of the user's can make fail."""
        done = self.run(command, given)
        if not done.succeeded:
            raise refusal("environment", f"{command[0]} failed: {done.messages.strip()}", "run `glasscore doctor`")
        return done.output

    def map(self, work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
        """Works on the items side by side. The first item's error wins, so that messages do not depend on timing."""
        if len(items) < 2:
            return [work(item) for item in items]
        from concurrent.futures import ThreadPoolExecutor, wait

        pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
        self._pools.callback(pool.shutdown)
        try:
            results = []
            for future in [pool.submit(work, item) for item in items]:
                while not future.done():  # A Ctrl-C that comes just before a wait does not end it
                    wait([future], _SECONDS_TO_NOTICE_A_SIGNAL)
                results.append(future.result())
            return results
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _start(self, command: Sequence[str | Path]) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        with self._lock:
            if self._closed:
                raise InterruptedError
            try:
                # In a session of its own, a compiler can be killed together with the programs that it starts.
                process = subprocess.Popen(
                    command, stdin=pipe, stdout=pipe, stderr=pipe, env=self._environment, start_new_session=True
                )
            except OSError as error:
                message = f"cannot run {command[0]}: {error.strerror}"
                raise refusal("environment", message, "run `glasscore doctor`") from error
            self._running.add(process)
        return process
