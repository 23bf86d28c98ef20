"""Where the files are in a TBE project, or in a plain folder with an op-info file."""

import re
from dataclasses import dataclass
from pathlib import Path

from glasscore.operators.op_info.ini import read_ini

ANY_CHIP = ""
_MODULE_FOLDERS = ("tbe/impl", "impl", "tbe/impl/dynamic", "impl/dynamic", ".")
_IS_OP_INFO = re.compile(r"^\s*(?:(?:in|out)put\d+\.|op_type\s*=)", re.MULTILINE | re.IGNORECASE)
_TYPE_NAME = re.compile(r"^\s*(?:\[\s*(\w+)\s*\]|op_type\s*=\s*(\w+))", re.MULTILINE)


@dataclass(frozen=True)
class Layout:
    root: Path

    def declarations(self) -> dict[str, dict[str, Path]]:
        """For each type, its .ini by kind of chip. It only skims them, so that a bad file harms no other operator."""
        by_chip = (path for top in ("tbe/", "") for path in self.root.glob(f"{top}op_info_cfg/ai_core/*/*.ini"))
        files = [(path, path.parent.name.lower()) for path in sorted(by_chip)]
        files += [(path, ANY_CHIP) for path in sorted(self.root.glob("*.ini"))]
        found: dict[str, dict[str, Path]] = {}
        for path, unit in files:
            text = read_ini(path) if path.is_file() and not path.name.startswith(".") else ""
            names = _TYPE_NAME.findall(text) if _IS_OP_INFO.search(text) else []
            for op_type in [general for _, general in names if general] or [heading for heading, _ in names]:
                found.setdefault(op_type, {}).setdefault(unit, path)
        return found

    def module(self, stem: str) -> Path | None:
        paths = (self.root / folder / f"{stem}.py" for folder in _MODULE_FOLDERS)
        return next(filter(Path.is_file, paths), None)

    def built_kernel(self, stem: str) -> Path | None:
        path = self.root / "kernel_meta" / f"{stem}.json"
        return path if path.is_file() else None

    @property
    def op_proto(self) -> Path:
        return self.root / "op_proto"
