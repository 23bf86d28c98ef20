"""`glasscore run --each`: every target is a job of its own."""

import sys
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from glasscore.cli.report import Report, machine_trouble
from glasscore.cli.targets import run_targets
from glasscore.findings import GlasscoreError, Status
from glasscore.jobs.fingerprint import fingerprint
from glasscore.jobs.journal import Journal, json_line
from glasscore.jobs.pool import open_pool
from glasscore.jobs.result import Result, gravest
from glasscore.runtime.options import RunOptions


@dataclass(frozen=True)
class TargetRunner:
    options: RunOptions
    arguments: Sequence[str]
    chosen: Collection[str]

    def __call__(self, *targets: Path) -> Result:
        options = replace(self.options, jobs=1)
        try:
            report = run_targets(targets, options, self.arguments, self.chosen)
        except GlasscoreError as error:
            report = Report(options, error.findings)
        except OSError as error:
            report = Report(options, [machine_trouble(error)])
        return Result(report.status, report.findings, report.silenced, report.launches, report.conditions())


def run_each(targets: Sequence[Path], runner: TargetRunner, record: Path | None, scheduler: str | None) -> Status:
    """A target is skipped if the record has its result already. With no record, the lines go to standard output."""
    journal, options = Journal(record), runner.options
    earlier = {result.details.get("key"): result for result in journal.earlier()}
    keys = {target: fingerprint([target], options, str(target), runner.arguments, runner.chosen) for target in targets}
    results = {target: earlier[key] for target, key in keys.items() if key in earlier}
    resumed = len(results)
    try:
        with open_pool(runner, options.jobs, options.timeout, scheduler) as pool:
            for target, result in pool.run([target for target in keys if target not in results]):
                result.details = {"target": str(target), "key": keys[target], **result.details}
                journal.add(result)
                if record is None:
                    print(json_line(result), end="", flush=True)
                results[target] = result
                print(f"[{len(results)}/{len(keys)}] {_verdict(target, result)}", file=sys.stderr)
    except KeyboardInterrupt:
        print(f"glasscore: interrupted after {len(results)} of {len(keys)} jobs", file=sys.stderr)
        return Status.FAILED
    counts = Counter(result.status for result in results.values())
    tally = ", ".join(f"{counts[status]} {status.name.lower()}" for status in sorted(counts))
    print(f"glasscore: {tally}" + f" ({resumed} from {record})" * bool(resumed), file=sys.stderr)
    return gravest(counts)


def _verdict(target: Path, result: Result) -> str:
    reasons = list(dict.fromkeys(finding.code for finding in result.findings if finding.severity != "note"))
    if result.details.get("exit_code"):
        reasons.append(f"exit status {result.details['exit_code']}")
    name = str(target) if str(target).isprintable() else ascii(str(target))
    return f"{result.status.name.lower():<11} {name}" + f" ({', '.join(reasons)})" * bool(reasons)
