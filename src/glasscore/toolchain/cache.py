"""The build cache: an entry for each way of building, and the built files, named by their content.

Every write is a rename, and every read is verified. So builds need no lock, and damage only costs a rebuild.
"""

import contextlib
import hashlib
import json
import os
import time
from pathlib import Path
from typing import Any

from glasscore.toolchain.files import replace_file
from glasscore.toolchain.paths import cache_dir

_FORMAT = "v1"
_MAX_BYTES = 1 << 30
_SECONDS_BETWEEN_PRUNES = 24 * 3600

Entry = dict[str, Any]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def key_of(*parts: object) -> str:
    return digest(json.dumps(parts).encode())


def load(key: str) -> Entry | None:
    """The entry, if it and its file are intact."""
    try:
        checksum, _, text = (_folder() / f"{key}.entry").read_bytes().partition(b"\n")
        if checksum != digest(text).encode():
            return None
        entry: Entry = json.loads(text)
        path = file_of(entry)
        intact = digest(path.read_bytes()) == path.stem and os.access(path, os.X_OK)
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # Pruning goes by last use
    return entry if intact else None


def file_of(entry: Entry) -> Path:
    return _folder() / str(entry["file"])


def keep(built: Path) -> str:
    """Copies the file into the cache, and returns the value for an entry's "file"."""
    content = built.read_bytes()
    name = digest(content) + built.suffix
    _write(name, content, 0o755)
    return name


def save(key: str, entry: Entry) -> None:
    text = json.dumps(entry).encode()
    _write(f"{key}.entry", digest(text).encode() + b"\n" + text, 0o644)
    with contextlib.suppress(OSError):  # Another build may be pruning too
        _prune()


def _folder() -> Path:
    return cache_dir() / _FORMAT


def _write(name: str, content: bytes, mode: int) -> None:
    folder = _folder()
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    replace_file(folder / name, content, mode=mode)


def _prune() -> None:
    """Once a day, deletes the files that were used longest ago until the rest fit."""
    mark = _folder() / "pruned"
    if mark.exists() and time.time() - mark.stat().st_mtime < _SECONDS_BETWEEN_PRUNES:
        return
    mark.touch()
    total = 0
    for path, status in sorted(((p, p.stat()) for p in _folder().iterdir()), key=lambda pair: -pair[1].st_mtime):
        total += status.st_size
        if total > _MAX_BYTES:
            path.unlink()
