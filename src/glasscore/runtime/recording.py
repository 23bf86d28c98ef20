"""Does for a stretch of this process what `glasscore run` does for a script."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from glasscore.runtime.options import RunOptions
from glasscore.runtime.record import RECORD_VARIABLE, Record, read_record


@contextlib.contextmanager
def recording(options: RunOptions) -> Iterator[Record]:
    """The options are the defaults inside. The record is filled at the end, even after an exception."""
    record = Record()
    with tempfile.NamedTemporaryFile(prefix="glasscore-") as file:
        variables = {RECORD_VARIABLE: file.name, **options.environment()}
        before = {name: os.environ[name] for name in variables if name in os.environ}
        os.environ.update(variables)
        try:
            yield record
        finally:
            for name in variables:
                os.environ.pop(name, None)
            os.environ.update(before)
            vars(record).update(vars(read_record(Path(file.name))))
