"""The messages of support.h's static assertions."""

import re

from glasscore.chips import Chip, all_chips, support_entries
from glasscore.toolchain.chip_header import DTYPES
from glasscore.toolchain.diagnostics.messages import Message, tidied
from glasscore.toolchain.diagnostics.names import Verdict

_ASSERTION = re.compile(r'glasscore (not-on-chip|unsupported): (.*?)"?$')
_TESTED_TYPE = re.compile(r"kOnChip<(?:\d+U?|.*?HashName\(.*?\)), (?:const )?(.+?) ?>'")
_COMPILERS_SPELLINGS = {"int": "int32_t", "short": "int16_t", "long": "int64_t", "unsigned long": "uint64_t"}


def judge_assertion(message: Message, chip: Chip) -> Verdict | None:
    match = _ASSERTION.search(message.text)
    if match is None:
        return None
    if match[1] == "unsupported":
        return Verdict("unsupported", f"glasscore does not model {match[2]}")
    key = match[2]
    api, _, form = key.partition(".")
    what = f"{api} ({form})" if form else api
    tested = _TESTED_TYPE.search(" ".join([message.text, *(note.text for note in message.notes)]))
    given = tidied(tested[1]).rpartition("::")[2] if tested else "this type"
    given = _COMPILERS_SPELLINGS.get(given, given)
    entry = support_entries().get(key)
    families = {
        family
        for family, words in (entry.words.items() if entry else ())
        if key not in chip.support or given in map(_spelled, words)
    }
    others = ", ".join(sorted({each.title for each in all_chips() if each.family in families}))
    elsewhere = f"these chips have it (choose one with --soc): {others}" if others else ""
    if key not in chip.support:
        return Verdict("not-on-chip", f"{chip.name} has no {what}", elsewhere)
    taken = "there it takes " + ", ".join(_spelled(word) for word in chip.support[key] if word in DTYPES)
    return Verdict("not-on-chip", f"{what} does not take {given} on {chip.name}", f"{taken}\n{elsewhere}".strip())


def _spelled(dtype: str) -> str:
    if dtype == "int4":
        return "int4b_t"
    return f"{dtype}_t" if dtype[-1].isdigit() else dtype
