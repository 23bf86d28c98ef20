"""Seeded random graphs, shapes and dtypes against NumPy. DSL_SEEDS=FIRST:END tries others."""

import os

import pytest
from dsl.dsl_bench import CHIPS, Bench
from dsl.random_graphs import random_case

FIRST, END = map(int, os.environ.get("DSL_SEEDS", "0:16").split(":"))
# Auto-sync only adds order, so fewer graphs run with it.
BENCHES = {
    auto_sync: Bench({f"seed{seed}": random_case(seed) for seed in range(FIRST, END, step)})
    for auto_sync, step in ((False, 1), (True, 4))
}


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize(("auto_sync", "name"), [(flag, name) for flag, each in BENCHES.items() for name in each.cases])
def test_graph_matches_numpy(auto_sync, name, soc):
    BENCHES[auto_sync].check(name, soc, auto_sync)
