"""A project's host code, run in a process of its own. device/operators/worker.cpp is the other end."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from glasscore.findings import Finding, GlasscoreError, Location
from glasscore.findings.source import source_line
from glasscore.operators.dtypes import DATA_TYPES, FORMATS, pack
from glasscore.operators.faults import fault
from glasscore.operators.prototype import Attribute, Call, Prototype, TensorSpec
from glasscore.operators.wire import Fields, encode
from glasscore.runtime.options import RunOptions
from glasscore.runtime.record import RECORD_VARIABLE, read_record
from glasscore.toolchain import symbolize

Json = dict[str, Any]
Encoder = Callable[[int, Sequence[int]], int]  # Gives the key for the arguments of one declaration of template keys

_ATTRIBUTE_DTYPES = {"bool": "bool", "int": "int64", "float": "float32"}
_FRAMES_SHOWN = 3


class Worker:
    """It is started by the first request, and again after a crash or a fork."""

    def __init__(self, program: Path, options: RunOptions) -> None:
        self._program, self._options = program, options
        self._lock = threading.Lock()
        self._process: _Process | None = None

    def ask(self, request: Fields, subject: str, encoder: Encoder | None = None) -> Json:
        """`subject` names the user's code for a message. The answer has the library's "warnings" too."""
        with self._lock:
            process = self._process
            if process is None or process.owner != os.getpid():
                process = _Process(self._program, self._options)
            self._process = None  # Unless it answers
            sys.stdout.flush()
            try:
                answer = process.exchange(request)
                while encoder and "encode" in answer:
                    answer = process.exchange(encoder(answer["encode"], answer["arguments"]))
            except TimeoutError:
                message = f"{subject} did not end within {self._options.timeout:g} s"
                raise fault("timeout", message, "look for an endless loop, or raise the time limit") from None
            except (ConnectionError, EOFError):
                raise fault(
                    "crash", f"{subject} {process.ending()}", "return ge::GRAPH_FAILED to refuse a call"
                ) from None
            if "signal" in answer:
                raise self._crash(answer, subject)
            self._process = process
            return answer | {"warnings": process.new_findings()}

    def locate(self, offset: int) -> Location | None:
        """The line that names the function at this offset."""
        (where,) = symbolize(self._program, [offset])
        is_brace = where and (source_line(where.file, where.line) or "").lstrip().startswith("{")
        return Location(where.file, where.line - 1) if where and is_brace else where

    def _crash(self, report: Json, subject: str) -> GlasscoreError:
        frames = list(dict.fromkeys(filter(None, symbolize(self._program, report["frames"]))))[:_FRAMES_SHOWN]
        places = [Location(at.file, at.line, "called from here" if depth else "") for depth, at in enumerate(frames)]
        if report["device_data"]:
            advice = "mark the input with .ValueDepend(REQUIRED) in the OpDef, so that its data is on the host"
            return fault("crash", f"{subject} read the data of a tensor that is on the device", advice, *places)
        advice = {
            signal.SIGFPE: "look for a division by zero",
            signal.SIGSEGV: "the context gives a null pointer for an input or an attribute that is not there",
        }.get(report["signal"], "")
        return fault("crash", f"{subject} crashed: {signal.strsignal(report['signal'])}", advice, *places)


class _Process:
    def __init__(self, program: Path, options: RunOptions) -> None:
        self.owner = os.getpid()
        settings, self._record = os.memfd_create("settings"), os.memfd_create("record")
        self._socket, theirs = socket.socketpair()
        with theirs, os.fdopen(settings, "w", encoding="utf-8") as file:
            file.write(options.settings_text())
            file.flush()
            variables = {
                "GLASSCORE_WORKER_SOCKET": str(theirs.fileno()),
                "GLASSCORE_SETTINGS": f"/proc/self/fd/{settings}",
                RECORD_VARIABLE: f"/proc/self/fd/{self._record}",
            }
            self._child = subprocess.Popen(
                [program],
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                pass_fds=(theirs.fileno(), settings, self._record),
            )
        self._socket.settimeout(options.timeout or None)
        self._lines = self._socket.makefile("rb")
        weakref.finalize(self, _stop, self._child, self.owner, self._record, (self._lines, self._socket))
        self._record_size = self._findings_seen = 0

    def exchange(self, fields: Fields) -> Json:
        self._socket.sendall(encode(fields))
        line = self._lines.readline()
        if not line.endswith(b"\n"):
            raise EOFError
        answer: Json = json.loads(line.decode(errors="surrogateescape"))
        return answer

    def ending(self) -> str:
        status = self._child.wait()
        return f"crashed: {signal.strsignal(-status)}" if status < 0 else f"ended its process, with status {status}"

    def new_findings(self) -> list[Finding]:
        size = os.fstat(self._record).st_size
        if size == self._record_size:
            return []
        findings = read_record(Path(f"/proc/self/fd/{self._record}")).findings[self._findings_seen :]
        self._record_size = size
        self._findings_seen += len(findings)
        return findings


def _stop(child: "subprocess.Popen[bytes]", owner: int, record: int, streams: Sequence[Any]) -> None:
    for stream in streams:
        stream.close()
    os.close(record)
    if owner == os.getpid():
        child.kill()
        child.wait()


def node_fields(prototype: Prototype, call: Call) -> Fields:
    """As device/operators/received_node.cpp reads it."""
    sides = ([[*map(_tensor_fields, tensors)] for tensors in side] for side in (call.inputs, call.outputs))
    return prototype.type, *sides, [*map(_attribute_fields, prototype.attributes, call.attributes)]


def _tensor_fields(tensor: TensorSpec) -> Fields:
    layout = FORMATS[tensor.format]
    origin = (layout, tensor.shape) if tensor.origin_shape is None else (FORMATS["ND"], tensor.origin_shape)
    value = (0,) if tensor.value is None else (1, tensor.value)
    return DATA_TYPES[tensor.dtype].number, origin[0], layout, list(origin[1]), list(tensor.shape), *value


def _attribute_fields(attribute: Attribute, value: Any) -> Fields:
    if attribute.type == "string":
        return 0, value
    dtype = _ATTRIBUTE_DTYPES[attribute.item_type]
    if attribute.depth == 0:
        return 0, pack([value], dtype)
    if attribute.depth == 1:
        return 1, len(value), pack(value, dtype)
    return 2, [(len(items), pack(items, dtype)) for items in value]
