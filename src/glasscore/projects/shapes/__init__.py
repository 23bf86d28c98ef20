"""The kinds of project. Each module of this package is a Shape."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from glasscore.chips import Chip
from glasscore.findings import refusal
from glasscore.projects.workspace import Workspace


class Shape(Protocol):
    RANK: int  # The lowest that matches is taken
    NAME: str
    LOOKS_FOR: str

    def matches(self, folder: Path) -> bool: ...

    def declared_chips(self, folder: Path) -> Sequence[Chip]:
        """Best first."""

    def run(self, workspace: Workspace, arguments: Sequence[str]) -> None: ...


def shape_of(folder: Path) -> Shape:
    modules = (import_module(f"{__name__}.{path.stem}") for path in sorted(Path(__file__).parent.glob("[a-z]*.py")))
    shapes = sorted((cast(Shape, module) for module in modules), key=lambda shape: shape.RANK)
    for shape in shapes:
        if shape.matches(folder):
            return shape
    advice = ["glasscore looked for:", *(f"- {shape.LOOKS_FOR}" for shape in shapes)]
    inside = sorted(path.name for path in folder.glob("*/") if any(path.glob("run.sh")) or any(path.glob("CMakeL*")))
    if inside:
        advice.append(f"these folders inside it may be projects: {', '.join(inside[:10])}")
    raise refusal("usage", f"{folder} is not a project that glasscore knows", "\n".join(advice))
