"""Turns a linker's messages into findings."""

import re

from glasscore.findings import Finding, Location
from glasscore.toolchain.diagnostics.advice import advice_for

_FAULT = re.compile(
    r"^(?:\S*ld\S*: )?(?:(/.+?):(\d+): )?.*?(undefined reference to|multiple definition of) [`'](.+?)'", re.M
)
_GIVE_EVERY_FILE = "define it, or give every source file of the program"
_NO_MAIN = (
    "add a main() that launches the kernel, give the file that has one too, or call glasscore.compile from Python"
)


def link_findings(messages: str) -> list[Finding]:
    findings: dict[str, Finding] = {}
    for file, line, fault, symbol in _FAULT.findall(messages):
        code, where = "compile-error", [Location(file, int(line))] if file else []
        if fault.startswith("multiple"):
            message, advice = f"{symbol} is defined more than once", "give each source once, and none that is #included"
        elif symbol == "main":
            message, advice = "the program has no main()", _NO_MAIN
        elif re.match(r"glasscore::|acl[a-z]*[A-Z]|__tsan_", symbol):
            code, message, advice = "unsupported", f"glasscore's runtime lacks {symbol}", ""
        else:
            message = f"'{symbol}' is declared but never defined"
            advice = advice_for(message, None) or _GIVE_EVERY_FILE
        findings.setdefault(symbol, Finding(code, "error", message, advice, where))
    return list(findings.values()) or [Finding("compile-error", "error", f"the linker failed\n{messages.strip()}")]
