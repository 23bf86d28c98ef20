"""Copies a project, with what it names outside its folder, so that its scripts cannot touch the original."""

import os
import re
import shutil
import stat
from pathlib import Path

from glasscore.findings import refusal
from glasscore.operators.ascendc.sources import HEADER_SUFFIXES, SOURCE_SUFFIXES
from glasscore.projects.texts import MAX_TEXT_BYTES, link_target, text_of

MAX_FILES = 20_000
MAX_BYTES = 2 << 30
_BUILD_SUFFIXES = (".sh", ".bash", ".cmake", ".mk")
_BUILD_NAMES = ("CMakeLists.txt", "CMakePresets.json", "Makefile", "makefile")
_CODE_SUFFIXES = (".cce", ".c", ".py", *SOURCE_SUFFIXES, *HEADER_SUFFIXES)
_UPWARDS = re.compile(r"(?<![\w.])\.\.(?:/[\w.+-]+)*")
_PATH_START = r"""(?:(?<![\w}/)$~.])(?<![\w})]["'])|(?<=-[IL])|(?<=-[IL]["']))"""
_INSTALL_PATH = re.compile(
    rf"{_PATH_START}(?:/(?:usr/local|opt|root|home/[\w.-]+)(?:/[\w.-]+)*?/Ascend(?![\w.-])"
    r"|(?:/[\w.-]+)+?/Ascend(?=/(?:ascend-toolkit|cann)\b))"
)
_INSTALLED_VERSION = re.compile(r"(?<=/Ascend/)(?:ascend-toolkit/|cann-)\d[\w.-]*")
_SYSTEM_INSTALL = re.compile(r"(?m)^(\s*)(?:sudo +)?((?:cp|install|mv|ln) .* )/usr(?:/local)?/(include|lib)(?:64)?\b")


class Copier:
    """Each path has its place under `destination`, so that relative paths between the copies still hold."""

    def __init__(self, project: Path, destination: Path, system: Path) -> None:
        """`system` stands in for /usr/local, in what the copies name."""
        self._project, self._destination, self._system = project, destination, system
        self._files = self._bytes = 0
        self._named: list[Path] = []
        # The project's own path gets plain names, since few scripts quote theirs.
        self._places = {
            folder: destination.joinpath(*(re.sub(r"[^A-Za-z0-9_.-]", "_", part) for part in folder.parts[1:]))
            for folder in (project, *project.parents)
        }

    def copy(self, path: Path) -> Path:
        """Returns where the copy is."""
        self._named.append(path)
        while self._named:
            named = self._named.pop()
            self._copy(named, self._place_of(named), ())
        return self._place_of(path)

    def with_original_paths(self, text: str) -> str:
        for original, place in self._places.items():
            text = text.replace(f"{place}/", f"{str(original).rstrip('/')}/")
        return text.replace(str(self._places[self._project]), str(self._project))

    def _place_of(self, path: Path) -> Path:
        folder = next(folder for folder in self._places if path.is_relative_to(folder))
        return self._places[folder] / path.relative_to(folder)

    def _copy(self, source: Path, place: Path, above: tuple[Path, ...]) -> None:
        """A link becomes a copy of its target, or a script could write through it."""
        real = (link_target(source) or source).resolve()
        if real.is_dir():
            if real in above or (above and _is_left_out(real, self._destination)):
                return
            place.mkdir(parents=True, exist_ok=True)
            for child in sorted(real.iterdir()):
                self._copy(child, place / child.name, (*above, real))
        elif real.is_file() and not place.exists():
            self._count(real)
            place.parent.mkdir(parents=True, exist_ok=True)
            self._copy_file(real, place)

    def _copy_file(self, source: Path, place: Path) -> None:
        status = source.stat()
        is_build_file = place.suffix in _BUILD_SUFFIXES or place.name in _BUILD_NAMES
        if is_build_file and status.st_size <= MAX_TEXT_BYTES:
            place.write_text(self._redirected(text_of(source)), encoding="utf-8")
        elif not _is_built_program(source):
            shutil.copyfile(source, place)
        else:
            return
        place.chmod(stat.S_IMODE(status.st_mode) | stat.S_IRUSR | stat.S_IWUSR | stat.S_IXUSR * (place.suffix == ".sh"))
        if is_build_file or place.suffix in _CODE_SUFFIXES:
            self._note_named_paths(Path(self.with_original_paths(str(place))), text_of(source))

    def _redirected(self, text: str) -> str:
        """A build file that finds CANN in the work folder, and installs its libraries and headers there."""
        text = _INSTALL_PATH.sub(lambda _: f"{self._system}/Ascend", text)
        text = _INSTALLED_VERSION.sub("ascend-toolkit/latest", text)
        return _SYSTEM_INSTALL.sub(lambda match: f"{match[1]}{match[2]}{self._system}/{match[3]}", text)

    def _note_named_paths(self, file: Path, text: str) -> None:
        if file.suffix in _CODE_SUFFIXES and file.suffix != ".py":
            text = "\n".join(re.findall(r"#\s*include.*", text))
        # A script's paths may start from its own folder, the project's, or a build folder in that.
        starts = {file.parent, self._project, self._project / "build"}
        for path in {Path(os.path.normpath(start / name)) for name in _UPWARDS.findall(text) for start in starts}:
            if self._project.is_relative_to(path):
                wanted = path != self._project and (file.name == "CMakeLists.txt" or file.suffix == ".cmake")
                self._named += [each for each in path.glob("*") if each.suffix in HEADER_SUFFIXES] if wanted else []
            elif path.exists() and not self._place_of(path).exists():
                self._named.append(path)

    def _count(self, file: Path) -> None:
        self._files += 1
        self._bytes += file.stat().st_size
        if self._files > MAX_FILES or self._bytes > MAX_BYTES:
            message = f"{self._project} is over the limit of {MAX_FILES:,} files or {MAX_BYTES >> 30} GiB for a project"
            advice = "name the folder of one project, or build it in place under `glasscore env`"
            raise refusal("usage", message, advice)


def _is_left_out(folder: Path, destination: Path) -> bool:
    """Version control, earlier builds, virtual environments, and glasscore's cache if the project holds it."""
    marks = ("CMakeCache.txt", "pyvenv.cfg")
    is_generated = any((folder / mark).exists() for mark in marks) and not (folder / "CMakeLists.txt").exists()
    return folder.name in (".git", "__pycache__") or is_generated or destination.resolve().is_relative_to(folder)


def _is_built_program(file: Path) -> bool:
    """A script that goes on after a failed build must not find the last good program."""
    with file.open("rb") as content:
        return content.read(4) == b"\x7fELF" and re.search(rb"lib(glasscore|ascendcl)\.so", content.read()) is not None
