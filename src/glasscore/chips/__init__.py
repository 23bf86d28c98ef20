"""The chips that glasscore models: their sizes, their macros and the APIs that they support."""

from glasscore.chips.catalog import DEFAULT_CHIP, Chip, all_chips, find_chip
from glasscore.chips.support_tables import SupportEntry, support_entries

__all__ = ["DEFAULT_CHIP", "Chip", "SupportEntry", "all_chips", "find_chip", "support_entries"]
