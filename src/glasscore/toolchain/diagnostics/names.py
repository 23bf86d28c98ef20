"""Tells a real Ascend C name that glasscore lacks from one that does not exist."""

import difflib
import fnmatch
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from glasscore.toolchain.paths import INCLUDE_DIR
from glasscore.toolchain.syntax.tokens import Tokens

_DATA = Path(__file__).parent / "data"
_VENDOR_SCOPE = re.compile(r"(AscendC|glasscore|matmul|matmul_tiling|platform_ascendc|ge|gert)\b")
_UNKNOWN_NAME = [
    re.compile(pattern)
    for pattern in (
        r"'(?:const )?(?:class |struct )?(?P<scope>[^']+)'(?: \{aka '[^']*'\})? has no (?P<member>member) named '(?P<name>\w+)'",  # noqa: E501
        r"'(?P<name>\w+)' is not a member of '(?P<scope>[^']+)'",
        r"'(?P<name>\w+)' in (?:namespace |class )?'(?:class |struct )?(?P<scope>[^']+)'.* does not name a",
        r"no (?:member|type|template) named '(?P<name>\w+)' in (?:namespace |(?P<member>))'(?P<scope>[^']+)'",
        r"'(?:(?P<scope>[\w:]*)::)?(?P<name>\w+)' (?:was not declared|has not been declared|does not name a|is not a namespace)",  # noqa: E501
        r"there are no arguments to '(?P<name>\w+)' that depend",
        r"(?:use of undeclared identifier|unknown type name|no template named) '(?P<name>\w+)'",
    )
]
_MISSING_HEADER = re.compile(r"(.+): No such file or directory|'(.+)' file not found.*")


class Verdict(NamedTuple):
    code: str
    message: str
    advice: str = ""


def judge_missing(text: str, tokens: Tokens) -> Verdict | None:
    """None unless the compiler's message is about a name or a header that it cannot find."""
    if match := _MISSING_HEADER.fullmatch(text):
        return _judge_header(match[1] or match[2])
    match = next(filter(None, (pattern.match(text) for pattern in _UNKNOWN_NAME)), None)
    if match is None:
        return None
    name, scope = match["name"], match.groupdict().get("scope") or ""
    if scope and not _VENDOR_SCOPE.match(scope):
        return None
    owner = scope.partition("<")[0].rpartition("::")[2].replace("Position", "TPosition")
    if match.groupdict().get("member") is not None or (owner != "AscendC" and f"{owner}::" in _owners()):
        return _judge_member(name, owner, tokens)
    return _judge_name(name, scope, text, tokens)


def _judge_header(header: str) -> Verdict:
    if header.startswith("aclrtlaunch_"):
        advice = "build the kernel with ascendc_library, in npu or sim mode, or launch it with <<<>>>"
        return Verdict("unsupported", f"this build does not generate the header {header}", advice)
    if any(fnmatch.fnmatchcase(header, pattern) for pattern in (_DATA / "headers.txt").read_text().split()):
        return _unsupported(f"the header {header}")
    ours = [str(path.relative_to(INCLUDE_DIR)) for path in _public_headers()]
    nearest = difflib.get_close_matches(header, ours, n=1, cutoff=0.8)
    advice = f"did you mean {nearest[0]}?" if nearest else "if it is in another folder, name that with -I"
    return Verdict("compile-error", f"the header {header} was not found", advice)


def _judge_member(name: str, owner: str, tokens: Tokens) -> Verdict:
    is_ours = re.search(rf"\b{name}\b", tokens.our_text())
    if {f"{owner}::{name}", f"{owner}::*"} & _names() or (f".{name}" in _names() and not is_ours):
        return _unsupported(f"{owner}::{name}")
    if name in _names():
        advice = f"{name} is not a member function: call it as AscendC::{name}(...)"
    else:
        members = [each.rpartition(":")[2] for each in _names() if each.startswith(f"{owner}::")]
        advice = _member_advice(name) or _nearest(name, members or [each[1:] for each in _names() if each[0] == "."])
    return Verdict("compile-error", f"{owner} has no member named '{name}'", advice)


def _judge_name(name: str, scope: str, text: str, tokens: Tokens) -> Verdict | None:
    message = f"'{scope}::{name}' does not exist" if scope else f"'{name}' is not declared"
    if not scope and (advice := _declared_elsewhere(name, tokens)):
        return Verdict("compile-error", f"'{name}' is not declared here", advice)
    if header := _header_to_include(name, tokens):
        return Verdict("compile-error", f"'{name}' is not declared", f'add #include "{header}"')
    if name in _names() or name == "AscendC":
        if re.search(rf"did you mean (simply )?'{name}'", text):
            return Verdict("compile-error", message, f"write {name}, without {scope}::")
        opened = any(tokens.words[at - 1] == "namespace" for at in tokens.find("AscendC"))
        if not scope and not opened and (f"'AscendC::{name}'" in text or _declares(tokens.our_text(), name)):
            return Verdict("compile-error", message, f"write AscendC::{name}, or add `using namespace AscendC;`")
        return _unsupported(name)
    advice = _member_advice(name)
    if not scope and not advice:
        own = [word for word in {*tokens.words} - {name} if word.isidentifier()]
        advice = _nearest(
            name, [each for each in (*own, *_names()) if each.isupper() or not name.isupper()], cutoff=0.75
        )
        if not advice and name.isupper():
            advice = f"define it before its first use (constexpr int32_t {name} = ...;), or pass -D{name}=..."
    return Verdict("compile-error", message, advice or (_nearest(name, list(_names())) if scope else ""))


def _declared_elsewhere(name: str, tokens: Tokens) -> str:
    words = tokens.words
    for at in tokens.find(name):
        if words[at - 1] in ("class", "struct") and words[at + 1] in ("{", ":"):
            return f"move the class {name} (line {tokens.location(at).line}) above its first use"
    return ""


def _header_to_include(name: str, tokens: Tokens) -> str:
    if str(INCLUDE_DIR / "kernel_operator.h") not in tokens.other_files:
        device_headers = [INCLUDE_DIR / "glasscore/language.h", *(INCLUDE_DIR / "glasscore/api").rglob("*.h")]
        if name == "AscendC" or (name in _names() and any(_declares(p.read_text(), name) for p in device_headers)):
            return "kernel_operator.h"
    for path in _public_headers():
        if str(path) not in tokens.other_files and _declares(path.read_text(), name):
            return "acl/acl.h" if path.parent.name == "acl" else str(path.relative_to(INCLUDE_DIR))
    return ""


def _declares(header: str, name: str) -> bool:
    """Outside any class: our headers indent nothing else."""
    keyword = r"(class|struct|enum|using|namespace|#define|typedef.*) +(\S*::)?"
    enumerator = rf"| +{name} *[=,]" if name.isupper() else ""
    pattern = rf"^((?![ /]).*({keyword}{name}\b|\S +{name} *[(=]){enumerator})"
    return name in header and re.search(pattern, header, re.MULTILINE) is not None


def _member_advice(name: str) -> str:
    owners = sorted(each.partition(":")[0] for each in _names() if each.endswith(f"::{name}"))
    return f"{name} is a member of {' and '.join(owners)}" if owners else ""


def _nearest(name: str, candidates: list[str], cutoff: float = 0.5) -> str:
    by_case = {each.lower(): each for each in sorted(candidates, reverse=True) if each.isidentifier()}
    wanted = name.lower()
    # Invented names are often a real one cut short or spelled out: Dup, Maximum.
    related = [
        each for each in by_case if len(each) > 2 < len(wanted) and wanted.startswith(each) != each.startswith(wanted)
    ]
    close = difflib.get_close_matches(wanted, by_case, n=1, cutoff=0.85)
    if not close and cutoff <= 0.5:
        close = sorted(related, key=lambda each: abs(len(each) - len(wanted)))
    close = close or difflib.get_close_matches(wanted, by_case, n=1, cutoff=cutoff)
    return f"did you mean {by_case[close[0]]}?" if close else ""


def _unsupported(what: str) -> Verdict:
    return Verdict("unsupported", f"{what} is part of CANN, but glasscore does not model it")


def _public_headers() -> list[Path]:
    return sorted(path for path in INCLUDE_DIR.rglob("*.h") if path.relative_to(INCLUDE_DIR).parts[0] != "glasscore")


@cache
def _names() -> frozenset[str]:
    """`Name`, `Class::member`, `.member` where the class is not known, or `Class::*` where the members are not."""
    return frozenset((_DATA / "names.txt").read_text().split())


@cache
def _owners() -> frozenset[str]:
    return frozenset(name.partition(":")[0] + "::" for name in _names() if "::" in name)
