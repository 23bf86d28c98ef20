"""All that is needed to build a module again, on any machine."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from glasscore.operators.faults import fault
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import Artifact, build_module, cache, cache_dir
from glasscore.toolchain.files import replace_file

_ROOT = Path("/")


@dataclass(frozen=True, eq=False)
class Recipe:
    """Each path is that of the author's machine, less its first slash. Raises ValueError for any other path."""

    sources: tuple[str, ...]
    files: Mapping[str, bytes]
    include_dirs: tuple[str, ...]
    defines: Mapping[str, str | None]
    auto_sync: bool

    def __post_init__(self) -> None:
        for name in (*self.sources, *self.files, *self.include_dirs):
            path = PurePosixPath(name)
            if path.is_absolute() or ".." in path.parts or "\0" in name:
                raise ValueError(f"the path {name!r} leaves its folder")
        folders = {str(folder) for name in self.files for folder in PurePosixPath(name).parents}
        if any(name != os.path.normpath(name) for name in self.files):
            raise ValueError("a kernel's source has no plain name")
        if not self.sources or not self.files.keys() >= set(self.sources) or folders & {*self.files}:
            raise ValueError("a kernel's sources are incomplete")

    @staticmethod
    def of(module: Artifact) -> "Recipe":
        """Raises OperatorError, and OSError."""
        options = module.options
        if options is None or options.compile_flags or options.link_flags:
            raise fault("unsupported", "a kernel that is built with compiler flags of its own cannot be stored")
        return Recipe(
            sources=tuple(map(_relative, module.sources)),
            files={
                _relative(file): Path(file).read_bytes() for file in sorted({*module.files, *map(str, module.sources)})
            },
            include_dirs=tuple(map(_relative, options.include_dirs)),
            defines=dict(options.defines),
            auto_sync=options.auto_sync,
        )

    @staticmethod
    def from_json(data: Mapping[str, Any], load: Callable[[Any], bytes]) -> "Recipe":
        """`load` undoes the `store` of `to_json`."""
        files = {name: load(stored) for name, stored in data["files"].items()}
        defines = {name: None if value is None else checked_text(value) for name, value in data["defines"].items()}
        sources, folders = (tuple(map(checked_text, data[key])) for key in ("sources", "include_dirs"))
        return Recipe(sources, files, folders, defines, bool(data["auto_sync"]))

    def to_json(self, store: Callable[[bytes], object]) -> dict[str, Any]:
        """`store` gives what stands for a file's content."""
        return vars(self) | {"files": {name: store(content) for name, content in self.files.items()}}

    def build(self, options: RunOptions) -> Artifact:
        """From the author's own files while they are as they were, so that findings name them. Raises BuildError."""
        root = _ROOT if self._lies_under(_ROOT) else self._unpacked()
        folders = [root / folder for folder in self.include_dirs]
        auto_sync = self.auto_sync and options.auto_sync
        chosen = replace(options.for_build(), defines=self.defines, include_dirs=folders, auto_sync=auto_sync)
        return build_module([root / source for source in self.sources], chosen)

    def _lies_under(self, root: Path) -> bool:
        return all(_holds(root / name, content) for name, content in self.files.items())

    def _unpacked(self) -> Path:
        digests = {name: cache.digest(content) for name, content in self.files.items()}
        root = cache_dir() / "sources" / cache.key_of(digests)
        root.mkdir(parents=True, exist_ok=True, mode=0o700)
        for folder in self.include_dirs:  # An include may pass through one that gave no file
            (root / folder).mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            if not _holds(root / name, content):
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                replace_file(root / name, content)
        return root


def checked_text(value: object) -> str:
    """Of a stored description. Raises ValueError."""
    if not isinstance(value, str) or "\0" in value:
        raise ValueError(f"{value!r} is not a name")
    return value


def _relative(path: str | Path) -> str:
    return os.path.normpath(Path(path).absolute()).lstrip("/")


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
    except OSError:
        return False
