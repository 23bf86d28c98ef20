"""List the chips that --soc takes."""

from collections.abc import Sequence

from glasscore.chips import Chip, all_chips
from glasscore.cli.parser import Parser


def main(parser: Parser, words: Sequence[str]) -> int:
    parser.parse_args(words)
    rows = [_row(chip) for chip in all_chips()]
    widths = {title: max(len(title), *(len(row[title]) for row in rows)) for title in rows[0]}
    for row in ({title: title for title in widths}, *rows):
        print("  ".join(row[title].ljust(width) for title, width in widths.items()).rstrip())
    print("\nBuffer sizes are in KiB. * No figures are published: these are its nearest sibling's.")
    return 0


def _row(chip: Chip) -> dict[str, str]:
    split = f"{chip.cube_cores} cube, {chip.vector_cores} vector"
    return {
        "Chip": chip.name + "*" * chip.assumed,
        "Arch": str(chip.arch),
        "Cores": split if chip.split_cores else f"{chip.vector_cores} coupled",
        "MHz": str(chip.clock_mhz),
        **{memory: str(chip.capacity[memory] >> 10) for memory in ("UB", "L1", "L0A", "L0B", "L0C")},
        "L2": f"{chip.l2_bytes >> 20} MiB",
        "GM": f"{chip.memory_bytes >> 30} GiB",
        "Also named": ", ".join(chip.aliases),
    }
