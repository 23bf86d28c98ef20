"""Adds this process's launches and findings to the record of the `glasscore run` that started it."""

import json
import os
import threading
from collections.abc import Hashable, Iterable
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

from glasscore.findings import Finding
from glasscore.findings.model import fault_of
from glasscore.runtime.record import RECORD_VARIABLE, Json

_LAUNCHES_WITH_OWN_LINE = 1000


def is_recording() -> bool:
    return RECORD_VARIABLE in os.environ


def append_to_record(findings: Iterable[Finding], launch: Json | None = None) -> None:
    if is_recording():
        _recorder_of(os.getpid(), os.environ[RECORD_VARIABLE]).append(findings, launch)


class _Recorder:
    """A repeat is written under the id of its first time, so that the reader's memory does not grow with it."""

    def __init__(self, pid: int) -> None:
        self._process = f"python-{pid}-{os.urandom(8).hex()}"
        self._lock = threading.Lock()
        self._events: dict[Hashable, Json] = {}
        self._launches = 0

    def append(self, findings: Iterable[Finding], launch: Json | None) -> None:
        with self._lock, Path(os.environ[RECORD_VARIABLE]).open("ab") as file:
            events = [*([self._launch_event(launch)] if launch else []), *map(self._finding_event, findings)]
            file.write("".join(json.dumps(event) + "\n" for event in events).encode())

    def _launch_event(self, launch: Json) -> Json:
        self._launches += 1
        shared = self._launches > _LAUNCHES_WITH_OWN_LINE
        key = (launch["kernel"], launch["block_dim"]) if shared else self._launches
        event = self._event(key, {"event": "launch", "count": 0, "launch": launch})
        event["count"] += 1
        return event

    def _finding_event(self, finding: Finding) -> Json:
        event = self._event(fault_of(finding), {"event": "finding", "finding": asdict(finding) | {"count": 0}})
        event["finding"]["count"] += finding.count
        return event

    def _event(self, key: Hashable, first: Json) -> Json:
        return self._events.setdefault(key, first | {"process": self._process, "id": len(self._events)})


@lru_cache(1)
def _recorder_of(pid: int, record: str) -> _Recorder:
    """A forked child gets its own, and so does a new record."""
    return _Recorder(pid)
