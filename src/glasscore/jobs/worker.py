"""A process that runs one job after another, and that can be killed at any moment."""

import contextlib
import ctypes
import faulthandler
import fcntl
import math
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn

from glasscore.jobs.result import Result, findings_of
from glasscore.runtime.forked_pages import leave_parents_heap
from glasscore.runtime.process import die_with_parent, killed_by

Work = Callable[[Any], Result]
_OUTPUT_KEPT = 16 << 10
_SECONDS_TO_CLEAN_UP = 10  # Only a job that ignores Ctrl-C uses them up


class Worker:
    """`work` is a function, which a fork of this process runs, or its pickle, for a new interpreter."""

    def __init__(self, work: Work | bytes, limit: float) -> None:
        self.deadline = math.inf
        self.is_alive = True
        self._is_busy = self._is_stopping = False
        self._limit = limit
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the worker)
        fcntl.fcntl(self._output, fcntl.F_SETFL, os.O_APPEND)
        self.connection, theirs = Pipe()
        with theirs:
            self._pid = self._spawn(work, theirs) if isinstance(work, bytes) else self._fork(work, theirs)

    def start(self, job: Any) -> None:
        self._is_busy = True
        self.deadline = time.monotonic() + (self._limit or math.inf)
        with contextlib.suppress(ConnectionError):  # `finish` will say so
            self.connection.send(job)

    def finish(self) -> Result:
        """Waits for the job's end, or for its deadline."""
        try:
            if self.connection.poll(self.seconds_left()):
                result: Result = self.connection.recv()
            else:
                self._kill()
                message = f"the job did not end within {self._limit:g} s"
                result = Result.of_loss("timeout", message, "look for an endless loop, or raise --timeout")
        except (EOFError, OSError):
            status = self._kill()
            if status < 0:
                result = Result.of_loss("crash", killed_by(-status, "the job").message)
            else:
                result = Result.of_loss("crash", f"the job ended its process, with status {status}")
        self._is_busy = False
        result.output = self._take_output()
        return result

    def seconds_left(self) -> float | None:
        return None if self.deadline == math.inf else max(self.deadline - time.monotonic(), 0)

    def is_ready(self) -> bool:
        """Between jobs it says nothing, unless by dying."""
        return self.is_alive and not self.connection.poll()

    def stop(self) -> None:
        """Does not wait, so that many can end at once. A busy one first ends the programs that it started."""
        if self.is_alive and not self._is_stopping:
            self._is_stopping, self.deadline = True, time.monotonic() + _SECONDS_TO_CLEAN_UP
            os.kill(self._pid, signal.SIGINT if self._is_busy else signal.SIGKILL)

    def close(self) -> None:
        self.stop()
        if self.is_alive and self._is_busy:
            self.connection.poll(self.seconds_left())
        if self.is_alive:
            self._kill()
        self.connection.close()
        self._output.close()

    def _kill(self) -> int:
        self.is_alive = False
        for kill in (os.kill, os.killpg):  # It may not have its own group yet
            with contextlib.suppress(ProcessLookupError):
                kill(self._pid, signal.SIGKILL)
        if self._interpreter:
            return self._interpreter.wait()
        return os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])

    def _take_output(self) -> str:
        file = self._output.fileno()
        end = os.pread(file, _OUTPUT_KEPT, max(os.fstat(file).st_size - _OUTPUT_KEPT, 0))
        os.ftruncate(file, 0)
        return end.decode(errors="replace")

    def _fork(self, work: Work, theirs: Connection) -> int:
        self._interpreter: subprocess.Popen[bytes] | None = None
        pid = os.fork()
        if pid == 0:
            try:
                self.connection.close()
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                for stream in (1, 2):
                    os.dup2(self._output.fileno(), stream)
                if faulthandler.is_enabled():  # pytest points it at a copy of the terminal's descriptor
                    faulthandler.enable(2)
                leave_parents_heap()
                _serve(work, theirs)
            finally:
                os._exit(1)
        return pid

    def _spawn(self, work: bytes, theirs: Connection) -> int:
        self._interpreter = subprocess.Popen(
            [sys.executable, "-c", f"from {__name__} import serve_pickle; serve_pickle({theirs.fileno()})"],
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            pass_fds=[theirs.fileno()],
        )
        theirs.close()
        with contextlib.suppress(ConnectionError):
            self.connection.send_bytes(work)
        return self._interpreter.pid


def take_ready(idle: list[Worker]) -> Worker | None:
    """Closes those that have died. Several threads may share the list."""
    with contextlib.suppress(IndexError):
        while not (worker := idle.pop()).is_ready():
            worker.close()
        return worker
    return None


def pack(work: Work, dumps: Callable[[Any], bytes]) -> bytes:
    """With the folder and the import path in which it makes sense."""
    return pickle.dumps((os.getcwd(), sys.path, dumps(work)))  # noqa: PTH109


def serve_pickle(descriptor: int) -> NoReturn:
    connection = Connection(descriptor)
    os.set_inheritable(descriptor, False)
    folder, search_path, work = pickle.loads(connection.recv_bytes())
    os.chdir(folder)
    sys.path += search_path
    _serve(pickle.loads(work), connection)


def _serve(work: Work, connection: Connection) -> NoReturn:
    os.setsid()
    die_with_parent()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    inherited = sys.stdout, sys.stderr  # noqa: F841 (dropping them would flush the parent's text a second time)
    sys.stdout = sys.stderr = os.fdopen(1, "w", buffering=1, encoding="utf-8", errors="replace")
    flush_c_streams = ctypes.CDLL(None).fflush
    while True:
        try:
            job = connection.recv()
        except EOFError:
            os._exit(0)
        try:
            result = work(job)
        except (Exception, SystemExit) as error:
            result = Result.of(findings_of(error))
        sys.stdout.flush()
        flush_c_streams(None)
        connection.send(result)
