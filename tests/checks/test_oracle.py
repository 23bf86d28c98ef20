"""The observers against oracle.py, on random programs."""

from pathlib import Path

import numpy as np
import pytest
from checks.oracle import ALL, MTE2, MTE3, Kind, S, Step, V, races_of
from harness import compile_kernels, findings_of
from hypothesis import given, settings
from hypothesis import strategies as st

SOURCE = Path(__file__).with_name("interpreter.cpp")
PIPES = (S, V, MTE2, MTE3)
LOCAL = [Kind.LOAD, Kind.FILL, Kind.COMPUTE, Kind.STORE, Kind.READ_UB, Kind.WRITE_UB]
GLOBAL = [Kind.LOAD, Kind.STORE, Kind.STORE, Kind.ADD_TO_GM, Kind.READ_GM, Kind.WRITE_GM]
HALF_OF_UB = 2048
PAGE_EDGE = 65536  # The observers cut GM here


def random_access(random, kind):
    ub = random.choice([0, HALF_OF_UB]) + 32 * random.randrange(12)
    gm = PAGE_EDGE - 256 + 2 * random.randrange(200)
    count = random.randint(1, 4)
    if kind in (Kind.LOAD, Kind.STORE, Kind.ADD_TO_GM):
        length = random.choice([2, 6, 16, 32, 34, 80])
        ub_stride = 32 * (-(-length // 32) + random.randrange(3))
        return Step(kind, 0, 0, ub, gm, count, length, ub_stride, random.choice([length, length + 2, 80, 96]))
    if kind in (Kind.FILL, Kind.COMPUTE):
        source = (ub < HALF_OF_UB) * HALF_OF_UB + 32 * random.randrange(12)
        mask = random.choice([-1, 1 << random.randrange(63), random.getrandbits(63) & random.getrandbits(63) | 1])
        strides = 32 * random.randint(8, 10), 32 * random.randint(0, 10)
        return Step(kind, 0, 0, ub, source, count, random.choice([32, 64]), *strides, mask)
    stride = random.choice([2, 4, 34, 64])
    return Step(kind, 0, 0, ub + 2 * random.randrange(16), gm, count, 0, stride, stride)


def random_program(random, kinds, cores):
    """Every flag is waited for once after it is set, often many steps later."""
    program, waits = [], []
    meeting = [Step(Kind.AWAIT, core) for core in range(cores)]
    # Steps may share a line, as the turns of a loop do.
    lines = random.choice([1, 3, 1000])
    for _ in range(random.randint(10, 40) * cores):
        core, choice = random.randrange(cores), random.random()
        if choice < 0.5:
            step = random_access(random, random.choice(kinds))
            program.append(step._replace(core=core, line=1 + step.kind * lines + random.randrange(lines)))
        elif choice < 0.7:
            source, target = random.sample(PIPES, 2)
            flag = Step(Kind.SET, core, pipe=source, to_pipe=target)
            if [flag._replace(kind=Kind.WAIT)] not in waits:
                program.append(flag)
                waits.append([flag._replace(kind=Kind.WAIT)])
        elif choice < 0.76:
            program.append(Step(Kind.BARRIER, core, pipe=random.choice([V, MTE2, MTE3, ALL])))
        elif choice < 0.82 and cores > 1 and meeting not in waits:
            program += [Step(Kind.SIGNAL, each, pipe=random.choice(PIPES[1:])) for each in range(cores)]
            waits.append(meeting)
        elif waits:
            program += waits.pop(random.randrange(len(waits)))
    return program + [step for wait in waits for step in wait]


def reported_races(kernel, steps):
    data, words = np.zeros(PAGE_EDGE, np.int16), np.array(steps, np.int64)
    findings = findings_of(lambda: kernel(data, words, len(steps)))
    assert {finding.code for finding in findings} <= {"pipe-race", "core-race", "scalar-cache"}
    return {
        (finding.code, frozenset(at.line for at in finding.locations if at.file == "program"))
        for finding in findings
        if finding.code != "scalar-cache"
    }


on_each_machine = pytest.mark.parametrize(
    ("soc", "in_order_pipes", "kinds", "cores"),
    [
        pytest.param("Ascend910B1", {S}, LOCAL, 1, id="local"),
        pytest.param("Ascend310B4", {S, V}, LOCAL, 1, id="local-310B"),
        pytest.param("Ascend910B1", {S}, GLOBAL, 1, id="gm"),
        pytest.param("Ascend910B1", {S}, GLOBAL + LOCAL, 2, id="two-cores"),
        pytest.param("Ascend910B1", {S}, GLOBAL, 4, id="four-cores"),
    ],
)


@on_each_machine
@settings(max_examples=40)
@given(random=st.randoms(use_true_random=True))
def test_races_agree_with_the_oracle(soc, in_order_pipes, kinds, cores, random):
    """One race may hide another, so racing steps are taken out, as a user would mend them, until none is reported."""
    kernel = compile_kernels(SOURCE, soc, auto_sync=False, strict=False).interpret[cores]
    program = random_program(random, kinds, cores)
    races = races_of(program, in_order_pipes)
    steps = dict(enumerate(program))

    def as_reported(race):
        first, second = (program[index] for index in race)
        return "pipe-race" if first.core == second.core else "core-race", frozenset({first.line, second.line})

    while reported := reported_races(kernel, list(steps.values())):
        real = {as_reported(race): race for race in sorted(races)}
        assert reported <= real.keys(), "a false alarm"
        for race in (race for key, race in real.items() if key in reported):
            if steps.keys() >= set(race):
                del steps[random.choice(race)]
        races = {race for race in races if steps.keys() >= set(race)}
    assert not races, f"missed: {[(program[i], program[j]) for i, j in races]}"


@on_each_machine
@settings(max_examples=8)
@given(random=st.randoms(use_true_random=True))
def test_races_agree_with_the_oracle_under_auto_sync(soc, in_order_pipes, kinds, cores, random):
    """Taking a step out also takes its automatic waits out, so the oracle is asked again each time."""
    kernel = compile_kernels(SOURCE, soc, auto_sync=True, strict=False).interpret[cores]
    program = random_program(random, kinds, cores)
    while races := races_of(program, in_order_pipes, auto_sync=True):
        assert reported_races(kernel, program), f"missed: {[(program[i], program[j]) for i, j in races]}"
        del program[random.choice(random.choice(sorted(races)))]
    assert not reported_races(kernel, program), "a false alarm"
