"""The syntax of an .ini file, with the line of everything in it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from glasscore.findings import Location
from glasscore.operators.faults import fault
from glasscore.toolchain.encoding import read_text

MAX_BYTES = 16 << 20
# What a Chinese keyboard gives for the marks of the syntax.
_FULL_WIDTH = str.maketrans("\uff1d\uff0c\uff3b\uff3d\u3010\u3011", "=,[][]")


class Setting(NamedTuple):
    value: str
    where: Location


@dataclass(frozen=True)
class Section:
    name: str
    where: Location
    settings: dict[str, Setting] = field(default_factory=dict)

    def text(self, key: str, default: str = "") -> str:
        return self.settings[key].value if key in self.settings else default

    def words(self, key: str) -> list[str]:
        return [word.strip() for word in self.text(key).split(",") if word.strip()]

    def refusal(self, key: str, message: str, advice: str = "") -> Exception:
        """At the key's line, or at the heading if the key is missing."""
        return fault("usage", message, advice, self.settings[key].where if key in self.settings else self.where)


def read_ini(path: Path) -> str:
    """Raises OperatorError, and OSError."""
    if path.stat().st_size > MAX_BYTES:
        raise fault("usage", f"{path} is over the limit of {MAX_BYTES >> 20} MiB for an op-info file")
    return read_text(path).translate(_FULL_WIDTH)


def sections_of(text: str, path: Path) -> list[Section]:
    """Raises OperatorError."""
    sections: list[Section] = []
    for number, written in enumerate(text.split("\n"), 1):
        line, where = re.sub(r"(^|\s)[#;].*", "", written).strip(), Location(str(path), number)
        key, equals, value = (part.strip() for part in line.partition("="))
        if heading := re.fullmatch(r"\[(.*)\]", line):
            sections.append(Section(heading[1].strip(), where))
        elif line and not (equals and key and sections):
            advice = "each operator starts with [ItsType], and has lines such as input0.name=x"
            raise fault("usage", f"{path.name} has a line that is no heading and no setting", advice, where)
        elif line and sections[-1].text(key, value) != value:
            raise fault("usage", f"{key} is set twice", "", where, sections[-1].settings[key].where)
        elif line:
            sections[-1].settings[key] = Setting(value, where)
    return sections
