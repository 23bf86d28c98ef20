"""Reads the text that g++ and clang++ print."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from glasscore.findings import Location

_MESSAGE = re.compile(r"(.+?)(?::(\d+))?(?::\d+)?: (?:fatal )?(error|warning|note|sorry, unimplemented): (.*)")
_REQUIRED_FROM = re.compile(r"(.+?):(\d+)(?::\d+)?:   \w.*")
_INCLUDED_FROM = re.compile(r"(?:In file included| +) from (.+?):(\d+)(?::\d+)?[,:]")
_NEW_CONTEXT = re.compile(r".+?: (In |At global scope).*")
_CLANG_CONTEXT = re.compile(r"in instantiation of|while (substituting|checking)|in (implicit|call to)")


class Note(NamedTuple):
    where: Location
    text: str


@dataclass
class Message:
    is_error: bool
    text: str
    trail: list[Location]  # Where it is, and then how the compiler got there, outwards
    notes: list[Note] = field(default_factory=list)


def parse(output: str) -> list[Message]:
    messages: list[Message] = []
    # g++ prints these before a message, and only when they change.
    context: list[Location] = []
    includes: list[Location] = []
    for line in output.splitlines():
        if match := _INCLUDED_FROM.fullmatch(line):
            includes = [*(includes if line[0] == " " else []), Location(match[1], int(match[2]))]
        elif match := _REQUIRED_FROM.fullmatch(line):
            context.append(Location(match[1], int(match[2])))
        elif match := _MESSAGE.fullmatch(line):
            where, kind, text = Location(match[1], int(match[2] or 0)), match[3], match[4]
            notes = messages[-1].notes if messages else []
            explains_candidate = bool(notes) and notes[-1].text.endswith("substitution failed:")
            if kind != "note" and not explains_candidate:
                messages.append(Message(kind != "warning", text, [where, *context, *includes]))
            elif messages and _CLANG_CONTEXT.match(text):
                trail = messages[-1].trail
                trail.insert(len(trail) - sum(each in includes for each in trail[1:]), where)
            else:
                notes.append(Note(where, text.strip()))
        elif _NEW_CONTEXT.fullmatch(line):
            context = []
    return messages


def tidied(text: str) -> str:
    """Without what only glasscore's own headers and rewriting put there."""
    for noise, plain in (
        (r",? ?(glasscore::)?\bSite\b( site)?( = [\w:]+\(\))?(?=\))", ""),
        (r" \{aka '[^']*'\}| \(aka '[^']*'\)| \[with [^\]]*\]| \[-[Wf][\w=+,-]*\]", ""),
        (r"(?:glasscore::)?\bNarrow<([\w ]+)>", r"\1"),
        (r"glasscore::Position", "TPosition"),
        (r"glasscore::(builtin::)?|GlasscoreKernel::", ""),
        (r"\bshort unsigned int\b|\bunsigned short\b", "uint16_t"),
        (r"\bshort int\b", "int16_t"),
        (r"\bunsigned char\b", "uint8_t"),
        (r"\bsigned char\b", "int8_t"),
        (r"\blong unsigned int\b", "uint64_t"),
        (r"\blong int\b", "int64_t"),
        (r"\bunsigned int\b", "uint32_t"),
    ):
        text = re.sub(noise, plain, text)
    return text
