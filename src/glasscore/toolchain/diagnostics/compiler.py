"""Turns a compiler's messages into findings, each at the user's own line."""

import re
from collections.abc import Iterable
from dataclasses import replace

from glasscore.chips import Chip
from glasscore.findings import Finding, Location
from glasscore.findings.source import source_line
from glasscore.toolchain.diagnostics.advice import advice_for, pasting_fault
from glasscore.toolchain.diagnostics.messages import Message, parse, tidied
from glasscore.toolchain.diagnostics.names import Verdict, judge_missing
from glasscore.toolchain.diagnostics.support import judge_assertion
from glasscore.toolchain.syntax.tokens import Tokens

_MAX_FINDINGS = 8
_MAX_CANDIDATES = 6
# Only what makes a run meaningless. A compiler's other warnings are matters of style.
_WARNINGS_TO_SHOW = re.compile(r"no return statement in function|non-void function does not return a value \[")
_FOLLOWS_FROM_AN_UNKNOWN_TYPE = re.compile(r"variable or field '\w+' declared void")
_FOLLOWS_FROM_ANY_ERROR = re.compile(r"template argument \d+ is invalid|expected primary-expression before '\w+'")
_UNDECLARED = re.compile(r"'(\w+)' is not declared$")
_CALLED = re.compile(r"(?:no matching (?:member )?function for call to|call of overloaded|call to) '(?:[^(']*::)?(\w+)")


def warning_findings(output: str, tokens: Tokens) -> list[Finding]:
    shown = (each for each in parse(output) if _WARNINGS_TO_SHOW.search(each.text))
    message, advice = "this function returns no value, so calling it is undefined", "return one, or make it void"
    return [Finding("compile-warning", "warning", message, advice, _locations(each, tokens)) for each in shown]


def error_findings(output: str, tokens: Tokens, chip: Chip) -> list[Finding]:
    """At least one."""
    if pasted := next(filter(None, map(pasting_fault, tokens.user_files)), None):
        return [pasted]
    findings: dict[object, Finding] = {}
    for message in parse(output):
        if message.is_error and not _FOLLOWS_FROM_AN_UNKNOWN_TYPE.match(message.text):
            finding = _finding(message, tokens, chip)
            if findings and _follows_from(finding, findings.values()):
                continue
            # A line's later errors follow from its first, and so may any error after something that we lack.
            lacks_something = any(each.code == "unsupported" for each in findings.values())
            is_repeat = any(each.message == finding.message for each in findings.values())
            if finding.code == "not-on-chip" or not (is_repeat or (lacks_something and finding.code != "unsupported")):
                findings.setdefault(finding.locations[0] if finding.locations else finding.message, finding)
    failure = Finding(
        "environment", "error", f"the compiler failed\n{output.strip()[-2000:]}", "run `glasscore doctor`"
    )
    return list(findings.values())[:_MAX_FINDINGS] or [failure]


def _follows_from(finding: Finding, earlier: Iterable[Finding]) -> bool:
    """Whether it only repeats an earlier error, as the use of a variable whose declaration failed does."""
    if undeclared := _UNDECLARED.match(finding.message):
        lines = (source_line(at.file, at.line) or "" for each in earlier for at in each.locations[:1])
        return any(re.search(rf"[\w>]\s+{undeclared[1]}\s*[;,=({{]", line) for line in lines)
    return _FOLLOWS_FROM_ANY_ERROR.match(finding.message) is not None


def _finding(message: Message, tokens: Tokens, chip: Chip) -> Finding:
    locations = _locations(message, tokens)
    verdict = judge_assertion(message, chip) or judge_missing(message.text, tokens) or _plain(message, tokens)
    if verdict.code == "compile-error":
        whole = " ".join([message.text, *(note.text for note in message.notes if "could not match" in note.text)])
        verdict = verdict._replace(advice=advice_for(whole, next(iter(locations), None)) or verdict.advice)
    return Finding(verdict.code, "error", verdict.message, verdict.advice, locations)


def _plain(message: Message, tokens: Tokens) -> Verdict:
    text = tidied(message.text).replace("AscendC::", "")
    if message.trail[0].line and message.trail[0].file not in tokens.user_files:
        text += f"\nthe compiler found this in {message.trail[0].file}:{message.trail[0].line}"
        if not any(where.file in tokens.user_files and not _is_include(where) for where in message.trail):
            return Verdict("compile-error", text, "if a macro of yours has a name that this header uses, rename it")
    called = _CALLED.match(message.text)
    forms = _forms_of(called[1], {note.where.file for note in message.notes}, tokens) if called else []
    shown = forms[:_MAX_CANDIDATES] + ["..."] * (len(forms) > _MAX_CANDIDATES)
    return Verdict("compile-error", text, "\n".join(["it takes:", *shown]) if forms else "")


def _forms_of(function: str, files: set[str], tokens: Tokens) -> list[str]:
    """Its prototypes in those of our headers, shortest first."""
    definition = rf"(?<=[\w>&*] ){function}\((?:[^()]|\([^()]*\))*\)(?=\s*(?:const\s*)?{{)"
    prototypes = re.findall(definition, tokens.our_text(files.__contains__))
    forms = {tidied(re.sub(r"\bconst |&|::(?=glasscore)", "", " ".join(each.split()))) for each in prototypes}
    return sorted(forms, key=lambda form: (len(form), form))


def _locations(message: Message, tokens: Tokens) -> list[Location]:
    """The innermost line of the user's, then the outermost that led to it, then one that a note points at."""
    trail = [each for each in dict.fromkeys(message.trail) if each.line and each.file in tokens.user_files]
    outermost = [replace(each, label="needed from here") for each in trail[1:] if not _is_include(each)][-1:]
    noted = [
        replace(note.where, label=tidied(note.text))
        for note in message.notes[:1]
        if note.where.line and note.where.file in tokens.user_files and note.where not in trail
    ]
    return trail[:1] + outermost + noted


def _is_include(where: Location) -> bool:
    return re.match(r"\s*#", source_line(where.file, where.line) or "") is not None
