"""The chips that a project says it runs on."""

import contextlib
import re
from pathlib import Path

from glasscore.chips import DEFAULT_CHIP, Chip, find_chip
from glasscore.findings import GlasscoreError, Status
from glasscore.projects.texts import code_of, readme_of
from glasscore.sdk.architectures import chip_of_architecture

CHIP_NAME = r"(?<![\w/])(?:[Aa]scend\d{3}\w*|dav-\d{4})"
# The products that READMEs list, by architecture.
_PRODUCTS = {
    2201: r"Atlas\s*(A[23]|800[IT]\s*A2)",
    2002: r"Atlas\s*(推理系列|inference)",
    3002: r"Atlas\s*200I?\s*(/\s*500|DK)?\s*A2",
    1001: r"Atlas\s*(训练系列|training)",
}
# The vendor's template has this default, and projects keep it whatever they run on.
_TEMPLATE_ARCH = 2002


def chips_declared_in(folder: Path, build_file: Path | None) -> list[Chip]:
    """From the README and the script or CMake file, best first."""
    readme, code = readme_of(folder), code_of(build_file) if build_file else ""
    cmake = code_of(folder / "CMakeLists.txt")
    listed = _chips_in_lines(r"\s*(\w*_LIST=|VersionMap\[)", code)
    defaults = _chips_in_lines(r"\s*(set\s*\(\s*|export )?SOC_VERSION[= ]", code if "SOC_VERSION" in code else cmake)
    defaults += _chips_in_lines(r".*dav-\d", f"{code}\n{cmake}")
    examples = _chips_in_lines(r".*(run\.sh|cmake|bisheng) ", readme)
    products = [chip_of_architecture(f"dav-{arch}") for arch, name in _PRODUCTS.items() if re.search(name, readme)]
    deliberate = [chip for chip in defaults if chip.arch != _TEMPLATE_ARCH]
    usual = [chip for chip in listed if chip.name == DEFAULT_CHIP]
    chips = dict.fromkeys(
        [*examples, *deliberate, *products, *usual, *defaults, *listed, *_chips_named_in(f"{code}\n{cmake}")]
    )
    accepted = [chip for chip in chips if not listed or chip in listed]
    if not accepted:
        _refuse_unmodelled(f"{code}\n{cmake}")
    supported = {chip.arch for chip in products}
    return sorted(accepted, key=lambda chip: chip.arch not in supported)


def _refuse_unmodelled(code: str) -> None:
    """A project for other chips would fail to compile here, through no fault of its own."""
    for name in re.findall(CHIP_NAME, code):
        try:
            _chip(name)
        except GlasscoreError as error:
            if Status.of(error.findings) == Status.UNSUPPORTED:
                raise


def _chips_in_lines(start: str, text: str) -> list[Chip]:
    return _chips_named_in("\n".join(line for line in text.splitlines() if re.match(start, line)))


def _chips_named_in(text: str) -> list[Chip]:
    """Those that glasscore models, in their order."""
    return list(dict.fromkeys(filter(None, map(chip_named, re.findall(CHIP_NAME, text)))))


def chip_named(name: str) -> Chip | None:
    # To a project this is a first-generation chip. In lower case it is the family of Ascend910B1.
    if name != "Ascend910B":
        with contextlib.suppress(GlasscoreError):
            return _chip(name)
    return None


def _chip(name: str) -> Chip:
    return chip_of_architecture(name) if name.startswith("dav-") else find_chip(name)
