"""What a test says besides its findings."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from glasscore.findings import Status
from glasscore.testing.cases import Case
from glasscore.testing.examiner import Examiner
from glasscore.testing.functions import function_name
from glasscore.testing.space import EVERY_INPUT, Request
from glasscore.testing.sweep import TIMEOUT, Outcome, Tried


def summary_lines(outcome: Outcome, commands: Sequence[str]) -> Iterator[str]:
    """A line for each set of dtypes, then each failure with its command."""
    groups: dict[str, list[Tried]] = defaultdict(list)
    for each in outcome.tried:
        used = dict.fromkeys(tensor.dtype for tensor in (*each.case.inputs, *each.case.outputs))
        groups[", ".join(used)].append(each)
    for dtypes, tried in sorted(groups.items()):
        passed = [each for each in tried if each.result.status == Status.PASSED]
        line = f"{dtypes}: {len(passed)} of {len(tried)} cases passed"
        compared = [each for each in passed if each.result.details.get("largest_difference") is not None]
        if compared:
            largest = max(each.result.details["largest_difference"] for each in compared)
            line += f"; their largest difference is {largest:.3g}"
        yield line
    for failure, command in zip(outcome.failures, commands, strict=True):
        codes = dict.fromkeys(finding.code for finding in failure.result.findings if finding.severity == "error")
        yield f"{'failing' if failure.case.name else 'smallest failing'} case ({', '.join(codes)}): {failure.case}"
        yield f"  repeat it: {command}"


def repeat_command(examiner: Examiner, case: Case, origin: Request | str) -> str:
    """`origin` is the request of a sweep, or a file of cases."""
    words = ["glasscore", "test", function_name(examiner.target)]
    if examiner.reference_source:
        words += ["--reference", function_name(examiner.reference_source)]
    if isinstance(origin, str):
        words += ["--cases", origin, "--case", case.name]
    else:
        words += _case_words(case, origin)
    return shlex.join([*words, *_setting_words(examiner)])


def _case_words(case: Case, request: Request) -> Iterator[str]:
    def by_name(flag: str, values: Mapping[str, Any]) -> Iterator[str]:
        for name, value in values.items():
            yield from [f"{flag}={value}"] if name == EVERY_INPUT else [flag, f"{name}={value}"]

    dtypes = [each.dtype for each in (*case.inputs, *case.outputs)]
    yield from ["--dtype", ",".join(dtypes)]
    yield from by_name("--shape", request.shapes)
    yield from by_name("--size", case.sizes)
    yield from by_name("--attr", {name: _literal(value, case) for name, value in case.attributes.items()})
    yield from by_name("--range", {name: f"{low!r}..{high!r}" for name, (low, high) in request.ranges.items()})
    constants = {each.name: each.constant for each in case.inputs if each.constant is not None}
    yield from by_name("--value", {name: np.asarray(value).tolist() for name, value in constants.items()})


def _literal(value: Any, case: Case) -> str:
    """A word needs no quotes unless it could be taken for something else."""
    is_plain = isinstance(value, str) and re.fullmatch(r"[A-Za-z_][\w-]*", value)
    taken = ("true", "false", "none", *map(str.lower, case.sizes))
    return value if is_plain and value.lower().partition("-")[0] not in taken else repr(value)


def _setting_words(examiner: Examiner) -> Iterator[str]:
    options = examiner.options
    values = {
        "--name": examiner.name,
        "--soc": options.soc if "soc" in examiner.chosen else None,
        "--auto-sync": ("on" if options.auto_sync else "off") if "auto_sync" in examiner.chosen else None,
        "--rtol": examiner.tolerance.rtol,
        "--atol": examiner.tolerance.atol,
        "--seed": examiner.seed or None,
        "--timeout": None if options.timeout == TIMEOUT else options.timeout,
    }
    yield from (word for flag, value in values.items() if value is not None for word in (flag, str(value)))
    yield from (f"-D{name}={value}" for name, value in options.defines.items())
    yield from (f"-I{folder}" for folder in options.include_dirs)
    yield from ["--strict"] * options.strict
