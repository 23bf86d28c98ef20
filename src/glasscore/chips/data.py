"""Reads the data files beside this module."""

import sys
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def read_folder(folder: str) -> dict[str, dict[str, Any]]:
    """The tables of each TOML file in the folder, by the file's stem."""
    paths = sorted((Path(__file__).parent / folder).glob("*.toml"))
    return {path.stem: read_table(path) for path in paths}


def read_table(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
