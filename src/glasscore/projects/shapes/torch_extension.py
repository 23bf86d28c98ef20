"""A PyTorch extension, whose host code needs torch_npu."""

from collections.abc import Sequence
from pathlib import Path

from glasscore.chips import Chip
from glasscore.findings import refusal
from glasscore.projects.texts import text_of
from glasscore.projects.verdict import WITHOUT_TORCH_NPU
from glasscore.projects.workspace import Workspace

RANK = 10
NAME = "torch-extension"
LOOKS_FOR = "a PyTorch extension: a CMakeLists.txt or setup.py that builds against torch_npu (unsupported)"


def matches(folder: Path) -> bool:
    return any("torch_npu" in text_of(folder / name) for name in ("CMakeLists.txt", "setup.py"))


def declared_chips(folder: Path) -> Sequence[Chip]:
    return ()


def run(workspace: Workspace, arguments: Sequence[str]) -> None:
    message = "this is a PyTorch extension: its host code needs torch_npu, which glasscore does not model"
    raise refusal("unsupported", message, WITHOUT_TORCH_NPU)
