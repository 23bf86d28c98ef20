"""What a search finds, what a candidate costs, and what a second worker adds."""

import itertools
import subprocess
import sys
from functools import partial

import glasscore
from bench import tunable
from bench.measure import Row, side_by_side

BLOCKS = range(25, 49)


def search_against_optimum():
    """Of 672 candidates. The default budget is a quarter of them."""
    found = glasscore.tune(tunable.make_trial(), tunable.SPACE, progress=False)
    if 4 * (len(found.candidates) + len(found.discarded)) > found.size:
        raise AssertionError("the search tried more than a quarter of the space")
    timed, times = tunable.make_trial(timing_only=True), []
    for values in itertools.product(*tunable.SPACE.values()):
        try:
            times.append(timed(*values).estimated_us)
        except glasscore.KernelError as error:
            if error.findings[0].code != "capacity-exceeded":
                raise
    return found.best.estimated_us, min(times)


def _search(jobs):
    trial = tunable.make_trial()
    trial(**tunable.TYPICAL)  # Compiles

    def with_blocks(blocks):
        trial(**tunable.TYPICAL | {"blocks": blocks})

    return partial(glasscore.tune, with_blocks, {"blocks": BLOCKS}, jobs=jobs, progress=False)


def candidate_against_run():
    command = [sys.executable, "-m", "glasscore", "run", "--jobs", "1", tunable.__file__]
    search, run = side_by_side(_search(1), partial(subprocess.run, command, check=True, capture_output=True), rounds=2)
    return search / len(BLOCKS), run


def two_workers_against_one():
    return side_by_side(_search(2), _search(1), rounds=3)


ROWS = [
    Row("tune: the best of a quarter", "the estimate of the exhaustive optimum", 1.02, search_against_optimum, "us"),
    Row("tune: a candidate", "`glasscore run` of that candidate", 1, candidate_against_run),
    Row("tune: two workers", "one worker", 0.588, two_workers_against_one),
]
