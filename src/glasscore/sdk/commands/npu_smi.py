"""`npu-smi info`, from which users and scripts learn the chip's name."""

from collections.abc import Sequence

from glasscore.chips import Chip
from glasscore.findings import refusal
from glasscore.runtime.options import RunOptions

_WIDTHS = (27, 15, 52)


def main(words: Sequence[str]) -> int:
    chip = RunOptions.inherited().chip
    match list(words):
        case ["info"]:
            lines = _overview(chip)
        case ["info", "-l"]:
            lines = _fields({"Total Count": 1, "NPU ID": 0, "Chip Count": 1})
        case ["info", "-m"]:
            rows = [("NPU ID", "Chip ID", "Chip Logic ID", "Chip Name"), (0, 0, 0, f"Ascend {_short_name(chip)}")]
            lines = ["\t" + "".join(f"{cell:<31}" for cell in row).rstrip() for row in rows]
        case ["info", *options] if "board" in options:
            # A3 chips are named by two fields; the others have no NPU Name.
            family, _, model = chip.name.partition("_")
            names = {"Chip Name": family, "NPU Name": model} if model else {"Chip Name": _short_name(chip)}
            lines = _fields({"NPU ID": 0, "Chip ID": 0, "Chip Type": "Ascend", **names})
        case _:
            advice = "it has `info`, `info -l`, `info -m` and `info -t board`"
            raise refusal("unsupported", "glasscore's npu-smi lacks this query", advice)
    print("\n".join(lines))
    return 0


def _overview(chip: Chip) -> list[str]:
    def row(*cells: str) -> str:
        return "|" + "|".join(f" {cell}".ljust(width) for cell, width in zip(cells, _WIDTHS, strict=True)) + "|"

    def rule(mark: str) -> str:
        return "+" + "+".join(mark * width for width in _WIDTHS) + "+"

    return [
        rule("-"),
        "| npu-smi: this is glasscore's model of the chip, not a device".ljust(len(rule("-")) - 1) + "|",
        rule("-"),
        row("NPU   Name", "Health", "Power(W)    Temp(C)"),
        row("Chip", "Bus-Id", "AICore(%)   Memory-Usage(MB)"),
        rule("="),
        row(f"0     {_short_name(chip)}", "OK", "NA          NA"),
        row("0", "NA", f"0           0 / {chip.memory_bytes >> 20}"),
        rule("="),
    ]


def _fields(values: dict[str, object]) -> list[str]:
    return [f"\t{name:<31}: {value}" for name, value in values.items()]


def _short_name(chip: Chip) -> str:
    return chip.name.removeprefix("Ascend")
