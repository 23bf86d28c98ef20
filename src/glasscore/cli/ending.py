"""Makes sure that a command ends with a verdict and a record, whatever goes wrong."""

from collections.abc import Callable, Sequence
from pathlib import Path

from glasscore.cli.parser import Parser
from glasscore.cli.report import Report, machine_trouble
from glasscore.findings import GlasscoreError
from glasscore.jobs.fingerprint import SOURCE_SUFFIXES
from glasscore.runtime.process import interrupted


def conclude(parser: Parser, words: Sequence[str], work: Callable[[Report], Report]) -> int:
    """`work` notes its options in the report that it is given, which is the one that counts if it raises."""
    report = Report()
    path = None
    try:
        if wanted := record_path(parser, words):
            empty(wanted)
            path = wanted
        report = work(report)
    except GlasscoreError as error:
        report.findings = error.findings
    except OSError as error:
        report.findings = [machine_trouble(error)]
    except KeyboardInterrupt:
        report.findings = [interrupted()]
    try:
        if path:
            path.write_text(report.json(), encoding="utf-8")
    except OSError as error:
        report.findings.append(machine_trouble(error, path))
    report.print()
    return report.status


def record_path(parser: Parser, words: Sequence[str]) -> Path | None:
    """The file of --json, even on a bad command line."""
    lenient = Parser(prog=parser.prog, add_help=False)
    lenient.add_argument("--json", type=Path)
    arguments, others = lenient.parse_known_args(words)
    path: Path | None = arguments.json
    if path is None or {"-h", "--help"} & set(others):
        return None
    named = {Path(word.partition("=")[2] if word.startswith("--") else word).resolve() for word in others}
    if path.suffix.lower() in SOURCE_SUFFIXES or path.resolve() in named:
        parser.error(f"--json would overwrite the source file {path}: it takes the name of the record to write")
    return path


def empty(record: Path) -> None:
    """So that no earlier verdict outlives this run."""
    if record.is_file() or not record.exists():
        record.write_bytes(b"")
