"""Reads a command line that was written for the vendor's compiler, or for g++ in a project that uses the tree."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from glasscore.findings import refusal
from glasscore.toolchain.options import auto_sync_setting, split_define

Product = Literal["object", "program", "shared", "static"]

_DEVICE_SUFFIXES = (".asc", ".cce")
_HOST_SUFFIXES = (".cpp", ".cc", ".cxx", ".C")
_PRODUCTS: dict[str, Product] = {
    "-c": "object",
    "-dc": "object",
    "-shared": "shared",
    "--shared": "shared",
    "-lib": "static",
    "--cce-build-static-lib": "static",
}
# Each takes a value, joined to it or as the next word.
_VALUED = re.compile(r"(-isystem|-iquote|-idirafter|-include|-Xlinker|-Xclang|-mllvm|-M[FTQ]|-[DILUloxzu])(.*)", re.S)
_VALUED_LONG = re.compile(r"(--npu-arch|--npu-soc|--cce-soc-version|--cce-aicore-arch|--run-mode)(?:=(.*))?")
# The vendor's own, and those that the toolchain decides for itself.
_IGNORED = re.compile(
    r"-{1,2}cce-.*|--asc-.*|--sanitizer|-Xhost-(start|end)|-Xaicore-(start|end)|-forward-options-to-host-compiler"
    r"|-O\w?|-g.*|-W(?!l,).*|-w|-pedantic.*|-M(M?D|P)|-f(PI[CE]|pi[ce]|stack-protector.*|color-diagnostics)|-pipe|-v"
)
_FOR_LINKER = re.compile(r"-Wl,.*|-rdynamic|-static.*|-(no-)?pie|-s|-fuse-ld=.*")


@dataclass
class Invocation:
    product: Product = "program"
    output: Path | None = None
    sources: list[Path] = field(default_factory=list)
    has_device_source: bool = False
    defines: dict[str, str | None] = field(default_factory=dict)
    include_dirs: list[str] = field(default_factory=list)
    system_dirs: list[str] = field(default_factory=list)
    compile_flags: list[str] = field(default_factory=list)
    link_words: list[str] = field(default_factory=list)  # Objects, libraries and flags, in their order
    architecture: str = ""
    soc: str = ""
    run_mode: str = "npu"
    auto_sync: bool = True
    wants_debug: bool = False
    depfile: Path | None = None
    depfile_target: str = ""
    _language: str = ""

    @staticmethod
    def parse(words: Sequence[str]) -> "Invocation":
        invocation = Invocation()
        remaining = _expanded(words)
        for word in remaining:
            if match := _VALUED_LONG.fullmatch(word) or _VALUED.fullmatch(word if word not in _PRODUCTS else ""):
                value = match[2] or next(remaining, None)
                if value is None:
                    raise refusal("usage", f"{word} needs a value")
                invocation._take_valued(match[1], value)
            elif word.startswith("-"):
                invocation._take_flag(word)
            else:
                invocation._take_file(word)
        # The tree's CMake files speak in macros, so that editors understand the commands too.
        invocation.soc = invocation.defines.pop("GLASSCORE_SOC", None) or invocation.soc
        invocation.run_mode = invocation.defines.pop("GLASSCORE_RUN_MODE", None) or invocation.run_mode
        return invocation

    def _take_valued(self, option: str, value: str) -> None:
        match option:
            case "-o":
                self.output = Path(value)
            case "-x":
                self._language = value
            case "-D":
                self.defines.update([split_define(value)])
            case "-U":
                self.defines.pop(value, None)
            case "-I":
                self.include_dirs.append(value)
            case "-isystem" | "-idirafter":
                self.system_dirs.append(value)
            case "-iquote" | "-include":
                self.compile_flags += [option, value]
            case "-L" | "-l" | "-Xlinker" | "-z" | "-u":
                self.link_words += [option, value]
            case "-MF":
                self.depfile = Path(value)
            case "-MT" | "-MQ":
                self.depfile_target = value
            case "--npu-arch" | "--cce-aicore-arch":
                self.architecture = value
            case "--npu-soc" | "--cce-soc-version":
                self.soc = value
            case "--run-mode":
                self.run_mode = value

    def _take_flag(self, flag: str) -> None:
        self.wants_debug |= flag in ("-g", "-g2", "-g3", "-ggdb")
        if flag in _PRODUCTS:
            self.product = "object" if self.product == "object" else _PRODUCTS[flag]
        elif (setting := auto_sync_setting(flag)) is not None:
            self.auto_sync = setting
        elif flag == "--enable-simt":
            raise refusal("unsupported", "glasscore does not model SIMT programs")
        elif _FOR_LINKER.fullmatch(flag):
            self.link_words.append(flag)
        elif not _IGNORED.fullmatch(flag):
            self.compile_flags.append(flag)
            self.link_words.append(flag)

    def _take_file(self, name: str) -> None:
        is_built = re.search(r"\.(o|obj|a|so[.\d]*)$", name)
        on_device = name.endswith(_DEVICE_SUFFIXES) or (self._language in ("asc", "cce") and not is_built)
        self.has_device_source |= on_device
        if on_device or name.endswith(_HOST_SUFFIXES) or (self._language == "c++" and not is_built):
            self.sources.append(Path(name))
        else:
            self.link_words.append(name)


def _expanded(words: Sequence[str]) -> Iterator[str]:
    """With the content of each response file in its place."""
    for word in words:
        if word.startswith("@") and Path(word[1:]).is_file():
            yield from shlex.split(Path(word[1:]).read_text(errors="surrogateescape"))
        else:
            yield word
