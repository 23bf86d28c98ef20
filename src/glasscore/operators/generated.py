"""Generated sources, kept beside the build cache so that their builds are found there again."""

import os
from pathlib import Path

from glasscore.toolchain import cache, cache_dir
from glasscore.toolchain.files import replace_file


def generated_file(name: str, text: str) -> Path:
    """A file with this text, at a path that depends on nothing else."""
    content = os.fsencode(text)
    path = cache_dir() / "generated" / cache.digest(content) / name
    if not (path.is_file() and path.read_bytes() == content):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        replace_file(path, content)
    return path
