"""Runs kernels of the form `kernel(x, y, fixed)`: a fault and its corrected twin in one."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import compile_kernels, findings_of, marked_lines

import glasscore

LENGTH = 4096


class Fault(NamedTuple):
    """The one finding that a kernel must get. It must name every line that is marked with the kernel's name."""

    kernel: str
    code: str
    words: str  # In the message or the help
    severity: str = "error"

    def __str__(self):
        return self.kernel


class Twins:
    def __init__(self, source, blocks=1, y_length=LENGTH, **options):
        self.source = Path(__file__).with_name(source)
        self.blocks = blocks
        self.y_length = y_length
        self.options = {"strict": False, **options}

    def run(self, kernel, *, fixed, y_is_output=False):
        x = np.arange(LENGTH, dtype=np.float32)
        x.flags.writeable = False
        y = np.zeros(self.y_length, np.float32)
        launch = compile_kernels(self.source, **self.options)[kernel][self.blocks]
        return findings_of(lambda: launch(x, y, fixed, outputs=[y] if y_is_output else []))

    def assert_found(self, fault, findings):
        text = str(glasscore.GlasscoreError(findings))
        assert [(each.code, each.severity) for each in findings] == [(fault.code, fault.severity)], text
        (finding,) = findings
        marked = marked_lines(self.source, fault.kernel)
        assert marked
        assert marked <= {at.line for at in finding.locations if Path(at.file).name == self.source.name}, text
        assert fault.words in f"{finding.message}\n{finding.help}", text

    def check(self, fault, **how):
        self.assert_found(fault, self.run(fault.kernel, fixed=False, **how))
        assert self.run(fault.kernel, fixed=True, **how) == []
