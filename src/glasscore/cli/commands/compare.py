"""Compare a data file with a golden one."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from glasscore.cli.ending import conclude
from glasscore.cli.operator_flags import add_tolerance_flags
from glasscore.cli.parser import Parser
from glasscore.cli.report import JobsReport, Report
from glasscore.findings import Finding


def main(parser: Parser, words: Sequence[str]) -> int:
    parser.epilog = "Exit status: 0 they agree, 1 they differ, 2 they cannot be compared."
    add = parser.add_argument
    add("actual", type=Path, metavar="ACTUAL", help="raw elements, as fwrite or NumPy's tofile leaves them, or a .npy")
    add("expected", type=Path, metavar="EXPECTED", help="the golden file")
    add("--dtype", help="of the elements, as in float16; a .npy file knows its own")
    add("--shape", metavar="EXTENTS", help="as in 8,2048, to name elements by their indices")
    add_tolerance_flags(parser)
    add("--json", metavar="FILE", help="write the record of the comparison, whatever its outcome")
    return conclude(parser, words, lambda _: _compare(parser.parse_args(words)))


def _compare(arguments: Namespace) -> Report:
    from glasscore.testing.comparison import Tolerance, compare, typical_magnitude
    from glasscore.testing.data_files import read_array, reshaped

    tolerance = Tolerance(arguments.rtol, arguments.atol)
    actual, expected = (read_array(path, arguments.dtype) for path in (arguments.actual, arguments.expected))
    if actual.size != expected.size:
        message = f"{arguments.actual} has {actual.size:,} elements, and {arguments.expected} has {expected.size:,}"
        return JobsReport(findings=[Finding("wrong-result", "error", message)])
    actual = reshaped(actual, arguments.shape) if arguments.shape else actual
    difference = compare(actual, expected, tolerance, typical_magnitude(expected))
    text = "\n".join(difference.lines(arguments.actual.stem))
    largest = difference.largest if difference.largest < float("inf") else None
    more = {"elements": actual.size, "wrong": difference.wrong, "largest_difference": largest}
    if not difference.is_acceptable:
        return JobsReport(findings=[Finding("wrong-result", "error", text)], more=more)
    print(text)
    return JobsReport(more=more)
