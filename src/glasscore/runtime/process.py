"""Runs a program to its end or its time limit, and leaves no process of it behind."""

import contextlib
import ctypes
import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from glasscore.findings import Finding
from glasscore.runtime.options import RunOptions
from glasscore.runtime.record import RECORD_VARIABLE, Record, read_record

_GRACE_SECONDS = 1.0
_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl


@dataclass
class Outcome(Record):
    exit_code: int | None = None  # The program's own; None if it did not end by itself


@dataclass(frozen=True)
class Child:
    """What a program gets instead of this process's own."""

    folder: Path | None = None
    environment: Mapping[str, str] | None = None
    output: int | None = None  # A file descriptor for both its streams. It then has no input.


def run_program(command: Sequence[str], options: RunOptions, child: Child | None = None) -> Outcome:
    """Ctrl-C, a time-out and a crash each end as a finding beside those so far."""
    with tempfile.TemporaryDirectory(prefix="glasscore-") as folder:
        settings, record_path = Path(folder, "settings"), Path(folder, "record")
        settings.write_text(options.settings_text(), encoding="utf-8")
        record_path.touch()
        variables = {"GLASSCORE_SETTINGS": str(settings), RECORD_VARIABLE: str(record_path), **options.environment()}
        child = child or Child()
        child = replace(child, environment={**(child.environment or os.environ), **variables})
        ending = _debug(command, child) if options.debug else _supervise(command, child, options)
        # If the disk filled up, findings were lost without a trace: raise rather than pass.
        Path(folder, "probe").write_bytes(b"probe")
        record = read_record(record_path)
    if isinstance(ending, int):
        stopped_by_runtime = ending != 0 and any(finding.fatal for finding in record.findings)
        return Outcome(**vars(record), exit_code=None if stopped_by_runtime else ending)
    if not any(finding.code == ending.code for finding in record.findings):
        record.findings.append(ending)
    return Outcome(**vars(record))


def interrupted() -> Finding:
    return Finding("interrupted", "error", "the run was interrupted before its end", fatal=True)


def die_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _supervise(command: Sequence[str], child: Child, options: RunOptions) -> int | Finding:
    process = subprocess.Popen(
        command,
        cwd=child.folder,
        env=child.environment,
        stdin=None if child.output is None else subprocess.DEVNULL,
        stdout=child.output,
        stderr=child.output,
        start_new_session=True,
        preexec_fn=die_with_parent,
    )
    try:
        status = process.wait(options.timeout or None)
    except subprocess.TimeoutExpired:
        _wait_briefly(process)
        message = f"the program did not end within {options.timeout:g} s"
        return Finding("timeout", "error", message, "look for an endless loop, or raise --timeout", fatal=True)
    except KeyboardInterrupt:
        process.send_signal(signal.SIGINT)
        _wait_briefly(process)
        return interrupted()
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    return status if status >= 0 else killed_by(-status)


def _wait_briefly(process: "subprocess.Popen[bytes]") -> None:
    """The runtime sees the time limit and Ctrl-C too: let it record what it has, and where its kernel is."""
    with contextlib.suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
        process.wait(_GRACE_SECONDS)


def killed_by(number: int, subject: str = "the program") -> Finding:
    message = f"{subject} was ended by signal {number} ({signal.strsignal(number)})"
    advice = "the machine may be out of memory" if number == signal.SIGKILL else "run it with --gdb to see where"
    return Finding("crash", "error", message, advice, fatal=True)


def _debug(command: Sequence[str], child: Child) -> int | Finding:
    """gdb keeps the terminal, so Ctrl-C is its business."""
    script = Path(__file__).with_name("user_frame.gdb")
    arguments = ["gdb", "--quiet", "--return-child-result", "--command", str(script), "--args", *command]
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        status = subprocess.call(arguments, cwd=child.folder, env=child.environment)
    finally:
        signal.signal(signal.SIGINT, previous)
    return status if 0 <= status < 255 else interrupted()
