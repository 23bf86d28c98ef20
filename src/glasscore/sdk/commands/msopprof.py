"""`msopprof`, the newer spelling of `msprof op`."""

from collections.abc import Sequence

from glasscore.sdk.commands import msprof


def main(words: Sequence[str]) -> int:
    return msprof.main(["op", *words])
