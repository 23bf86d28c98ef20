"""The vendor's compiler."""

from collections.abc import Sequence

from glasscore.sdk.driver import stand_in


def main(words: Sequence[str]) -> int:
    return stand_in("bisheng", words)
