"""A file with one JSON line for each finished job. It is only ever added to, so that a kill loses nothing."""

import codecs
import json
import os
from collections.abc import Iterator
from pathlib import Path

from glasscore.findings import GlasscoreError, refusal
from glasscore.jobs.fingerprint import sources_named_by
from glasscore.jobs.result import Result
from glasscore.runtime.record import SCHEMA, Json

_START = b'{"schema"'


class Journal:
    """With no path it keeps nothing. Raises GlasscoreError, before it writes, if the file holds anything else."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._lines = list(_read(path)) if path and path.is_file() else []
        if path and not path.is_fifo():
            path.open("ab").close()

    def earlier(self) -> Iterator[Result]:
        """Those that were in the file at the start, oldest first, less the jobs that deserve another try."""
        try:
            for result in map(Result.from_json, self._lines):
                is_settled = not result.lost and all(finding.code != "environment" for finding in result.findings)
                if is_settled and result.details.get("sources") == sources_named_by(result):
                    yield result
        except (KeyError, TypeError, AttributeError):
            raise _foreign(self._path) from None

    def add(self, result: Result) -> None:
        if self._path is None:
            return
        with self._path.open("ab") as file:
            file.write(b"\n" * _is_cut_short(self._path) + json_line(result).encode())
            file.flush()
            if self._path.is_file():
                os.fdatasync(file.fileno())


def json_line(result: Result) -> str:
    return json.dumps({"schema": SCHEMA, **result.to_json(), "sources": sources_named_by(result)}) + "\n"


def _read(path: Path) -> Iterator[Json]:
    for text in filter(None, map(bytes.strip, path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines())):
        try:
            line = json.loads(text)
        except ValueError:
            if _START.startswith(text[: len(_START)]):  # A kill came in the middle of it
                continue
            raise _foreign(path) from None
        if not isinstance(line, dict) or not isinstance(line.get("schema"), int):
            raise _foreign(path)
        if line["schema"] > SCHEMA:
            message = f"{path} has schema {line['schema']}, and this glasscore reads schemas up to {SCHEMA}"
            raise refusal("usage", message, "upgrade glasscore, or name another file")
        yield line


def _is_cut_short(path: Path) -> bool:
    if not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read() != b"\n"


def _foreign(path: Path | None) -> GlasscoreError:
    return refusal("usage", f"{path} is not a file of results", "name another file")
