"""Runs the rows of every module in bench/subjects, or those whose names have one of the given words."""

import os
import pkgutil
import sys
import tempfile
from importlib import import_module

from bench import subjects


def main(words):
    modules = [import_module(f"bench.subjects.{found.name}") for found in pkgutil.iter_modules(subjects.__path__)]
    rows = [row for module in modules for row in module.ROWS if not words or any(word in row.name for word in words)]
    if not rows:
        sys.exit(f"no row has {' or '.join(words)} in its name")
    print(f"{'Work':<40}{'Measured':>11}{'Baseline':>11}{'Ratio':>8}{'Limit':>7}  Baseline is")
    missed = 0
    for row in rows:
        ours, baseline = row.measure()
        ratio = ours / baseline
        missed += ratio > row.limit
        figures = f"{ours:>8.1f} {row.unit}{baseline:>8.1f} {row.unit}{ratio:>8.2f}{row.limit:>7g}"
        print(f"{row.name:<40}{figures}  {row.baseline}{'  MISSED' * (ratio > row.limit)}", flush=True)
    return 1 if missed else 0


with tempfile.TemporaryDirectory(prefix="glasscore-bench-") as cache:
    os.environ["GLASSCORE_CACHE_DIR"] = cache
    sys.exit(main(sys.argv[1:]))
