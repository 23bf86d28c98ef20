"""Runs the preprocessor, on UTF-8 copies of any files that were saved in another encoding."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from glasscore.toolchain.chip_header import chip_header
from glasscore.toolchain.compiler import Compiler
from glasscore.toolchain.encoding import encoding_of
from glasscore.toolchain.options import BuildError, BuildOptions, refusal
from glasscore.toolchain.paths import INCLUDE_DIR, is_ours
from glasscore.toolchain.syntax.tokens import Tokens
from glasscore.toolchain.workshop import Workshop

STANDARD = "-std=c++17"
MAX_PREPROCESSED_BYTES = 64 << 20
_CPU_DEBUG_MACROS = {"ASCENDC_CPU_DEBUG": "1", "__CCE_KT_TEST__": "1"}


def user_flags(options: BuildOptions) -> list[str]:
    """Less a standard that is too old for our headers, and -Werror: this compiler's warnings are not the vendor's."""
    refused = re.compile(r"-std=(c|gnu)\+\+(98|03|0x|11|1y|14)|-Werror(=.*)?|-pedantic-errors")
    return [flag for flag in options.compile_flags if not refused.fullmatch(flag)]


class Preprocessor:
    """Preprocesses one source under different macros, and remembers the files that this read."""

    def __init__(self, source: Path, options: BuildOptions, compiler: Compiler, workshop: Workshop) -> None:
        self.user_texts: dict[str, str] = {}
        self.other_files: set[str] = set()
        self._source, self._options, self._compiler, self._workshop = source, options, compiler, workshop
        self._chip_folder = workshop.path("chip")
        self._chip_folder.mkdir()
        (self._chip_folder / "glasscore_chip.h").write_text(chip_header(options.chip))
        # Under this folder, each of the user's files has a UTF-8 copy at its own absolute path.
        self._mirror = str(workshop.path("utf8"))
        self._mirrored = False
        self._read([str(source)])

    def run(self, macros: Mapping[str, str]) -> Tokens:
        while True:
            done = self._workshop.run(self._command(macros))
            if len(done.output) > MAX_PREPROCESSED_BYTES:
                limit = f"{MAX_PREPROCESSED_BYTES >> 20} MiB"
                raise refusal("usage", f"{self._source} is over the limit of {limit} with its headers and macros")
            tokens = Tokens(self._unmirrored(done.output).replace(str(self._chip_folder), "/glasscore"))
            unread = re.findall(r"byte order mark detected in '(.*)', but", self._unmirrored(done.messages))
            if not self._read([*tokens.user_files, *unread]):
                break
        if not done.succeeded:
            from glasscore.toolchain.diagnostics.compiler import error_findings

            raise BuildError(error_findings(self._unmirrored(done.messages), tokens, self._options.chip))
        self.other_files |= {file for file in tokens.other_files if Path(file).is_file()}
        return tokens

    def search_dirs(self) -> list[str]:
        """The folders of the user's in which headers are looked for."""
        flags = list(self._options.compile_flags)
        folders = [str(folder) for folder in self._options.include_dirs]
        for flag, following in zip(flags, [*flags[1:], ""], strict=False):
            for option in filter(flag.startswith, ("-I", "-isystem", "-iquote")):
                folders.append(str(Path(flag.removeprefix(option) or following).absolute()))
        for variable in ("CPATH", "CPLUS_INCLUDE_PATH"):
            folders += filter(None, os.environ.get(variable, "").split(os.pathsep))
        return folders

    def _command(self, macros: Mapping[str, str]) -> list[str | Path]:
        options = self._options
        defines = {"GLASSCORE_REWRITE": "1", **macros, **(_CPU_DEBUG_MACROS if options.cpu_debug else {})}
        command: list[str | Path] = [*self._compiler.command, "-E", "-w", STANDARD, "-fPIC"]
        # Tracking splits a line wherever it uses one of our macros.
        command += [] if self._compiler.is_clang else ["-ftrack-macro-expansion=0"]
        for name, value in {**defines, **options.defines}.items():
            command.append(f"-D{name}" if value is None else f"-D{name}={value}")
        root = self._mirror if self._mirrored else ""
        if root:
            command += [f"-iquote{folder}" for folder in dict.fromkeys(Path(file).parent for file in self.user_texts)]
            command += [f"-I{root}{folder}" for folder in self.search_dirs()]
        command += [f"-I{folder}" for folder in options.include_dirs]
        command += [*user_flags(options), "-isystem", INCLUDE_DIR, "-isystem", self._chip_folder]
        return [*command, "-include", INCLUDE_DIR / "glasscore/launch.h", "-x", "c++", f"{root}{self._source}"]

    def _unmirrored(self, text: str) -> str:
        return text.replace(self._mirror, "") if self._mirrored else text

    def _read(self, files: list[str]) -> bool:
        """Reads the files that are new. True if that made copies, so that the preprocessor must run again."""
        new = [file for file in files if file not in self.user_texts and Path(file).is_file() and not is_ours(file)]
        for file in new:
            content = Path(file).read_bytes()
            encoding = encoding_of(content)
            self.user_texts[file] = content.decode(encoding, errors="replace")
            self._mirrored |= encoding != "utf-8"
            if "\0" in self.user_texts[file]:
                raise refusal("usage", f"{file} is not a text file", "give a C++ source, saved as UTF-8")
        if not (new and self._mirrored):
            return False
        for file, text in self.user_texts.items():
            copy = Path(self._mirror + os.path.abspath(file))  # noqa: PTH100 (it must also fold "..")
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(text.encode())
        return True
