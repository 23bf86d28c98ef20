"""Files that are written whole or not at all."""

import os
from pathlib import Path


def replace_file(path: Path, *parts: bytes, mode: int | None = None) -> None:
    """Leaves the old file as it was if the new one cannot be written whole."""
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        with draft.open("wb") as file:
            file.writelines(parts)
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
