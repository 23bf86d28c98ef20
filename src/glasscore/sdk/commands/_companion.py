"""Serves a program that was started without `glasscore run`. device/host/companion.h has the protocol."""

import os
import signal
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glasscore.chips import find_chip
from glasscore.findings import Status, review
from glasscore.findings.render import print_findings, tally
from glasscore.runtime.estimates import estimate_line
from glasscore.runtime.options import RunOptions
from glasscore.runtime.record import RECORD_VARIABLE, read_record
from glasscore.sdk.dispatch import tell_script


def main(words: Sequence[str]) -> int:
    chip, mode = words
    options = RunOptions.inherited()
    options = replace(options, soc=find_chip(chip or options.soc).name)
    if RECORD_VARIABLE in os.environ:
        # `glasscore run` reports. Its settings were for another chip than the one that the project built for.
        _send(f"{os.environ[RECORD_VARIABLE]}\n{options.settings_text()}\0\0")
        return 0
    if os.fork() != 0:  # The program may wait for all its children
        os._exit(0)
    for number in (signal.SIGINT, signal.SIGTERM):  # Outlive the program, to report what it found
        signal.signal(number, signal.SIG_IGN)
    subject = f"{mode} mode" if mode else "this program"
    print(f"glasscore: {subject} runs on the model of {options.soc}, not on a chip", file=sys.stderr)
    with tempfile.NamedTemporaryFile(prefix="glasscore-") as file:
        _send(f"{file.name}\n{options.settings_text()}\0")
        sys.stdin.buffer.read()
        record = read_record(Path(file.name))
        if b'"event": "end"' not in file.read():
            print("glasscore: the program ended abruptly, so its findings may be incomplete", file=sys.stderr)
    findings, silenced = review(record.findings, strict=options.strict)
    print_findings(findings)
    if estimate := estimate_line(record.launches):
        print(f"glasscore: {estimate}", file=sys.stderr)
    launches = sum(launch["count"] for launch in record.launches)
    checks = "" if options.check else " (checks off)"
    print(f"glasscore: {', '.join(tally(launches, findings, silenced))}{checks}", file=sys.stderr)
    tell_script(Status.of(findings))
    _send(chr(Status.of(findings)))
    return 0


def _send(text: str) -> None:
    with open(sys.stdout.fileno(), "wb", closefd=False) as channel:
        channel.write(os.fsencode(text))
