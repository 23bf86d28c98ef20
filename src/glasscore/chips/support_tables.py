"""Which APIs and types each chip family has."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from glasscore.chips.data import read_folder


@dataclass(frozen=True)
class SupportEntry:
    key: str
    group: str  # The stem of its data file
    names: tuple[str, ...]  # The spellings that the key stands for
    words: Mapping[str, tuple[str, ...]]  # By family; a family that lacks the API is missing


@cache
def support_entries() -> Mapping[str, SupportEntry]:
    entries: dict[str, SupportEntry] = {}
    for group, tables in read_folder("support").items():
        for key, table in tables.items():
            if key in entries:
                raise ValueError(f"support key {key} is in both {entries[key].group}.toml and {group}.toml")
            words = {family: tuple(text.split()) for family, text in table.items() if family != "names"}
            entries[key] = SupportEntry(key, group, tuple(table.get("names", [key.partition(".")[0]])), words)
    return entries
