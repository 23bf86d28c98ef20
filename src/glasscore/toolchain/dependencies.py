"""Records what a compilation read, and later tells, without the compiler, whether it would read the same again."""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from glasscore.toolchain.cache import digest

Dependencies = dict[str, Any]


def record(
    user_files: Collection[str], other_files: Collection[str], search_dirs: Iterable[str], since_ns: int
) -> Dependencies | None:
    """None if a file changed after `since_ns`, for then nobody knows which version was compiled."""
    contents = {file: Path(file).read_bytes() for file in user_files}
    if any(since_ns < Path(file).stat().st_ctime_ns for file in (*user_files, *other_files)):
        return None
    written = rb'(?:#\s*include\w*|__has_include\w*\s*\()\s*[<"]([^>"\n\0]+)'
    names = {os.fsdecode(name) for content in contents.values() for name in re.findall(written, content)}
    # Any tail of a path may be the name that it was included by.
    parts = [file.split("/")[1:] for file in (*user_files, *other_files)]
    names |= {"/".join(path[-length:]) for path in parts for length in (1, 2, 3)}
    folders = sorted({*search_dirs, *(str(Path(file).parent) for file in user_files)})
    return {
        "digests": {file: digest(content) for file, content in contents.items()},
        "stamps": {file: stamp(file) for file in other_files},
        "folders": folders,
        "names": sorted(names),
        "found": _findable(folders, sorted(names)),
    }


def are_unchanged(recorded: Dependencies) -> bool:
    try:
        return (
            all(digest(Path(file).read_bytes()) == known for file, known in recorded["digests"].items())
            and all(stamp(file) == known for file, known in recorded["stamps"].items())
            and _findable(recorded["folders"], recorded["names"]) == recorded["found"]
        )
    except OSError:
        return False


def stamp(file: str | Path) -> list[int]:
    """Stands for the content of an installed file, which is too much to read on every run."""
    status = os.stat(file)  # noqa: PTH116 (a Path for each of hundreds of headers doubles a cached build's time)
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _findable(folders: list[str], names: list[str]) -> list[str]:
    """The files that an #include could find in the user's folders. A new one may hide a header that was used."""
    found = []
    for folder in folders:
        try:
            present = {"", ".", "..", *os.listdir(folder)}  # noqa: PTH208
        except OSError:
            continue
        candidates = (Path(folder, name) for name in names if name.partition(os.sep)[0] in present)
        found += [str(path) for path in candidates if path.is_file()]
    return found
