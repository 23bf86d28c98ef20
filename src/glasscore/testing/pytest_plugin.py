"""Fixtures for tests of kernels and operators.

pytest loads this wherever glasscore is installed. So it imports little, works with any pytest, has `glasscore` in
every name that it adds, and leaves alone each test that uses none of them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from glasscore.testing.pytest_bench import Bench

_MARK = "glasscore"
_BENCH = "_glasscore_bench"


def pytest_addoption(parser: pytest.Parser) -> None:
    text = "run the tests that use glasscore's fixtures on this chip; may be repeated"
    parser.getgroup("glasscore").addoption("--glasscore-soc", action="append", default=[], metavar="NAME", help=text)
    parser.addini("glasscore_socs", "the chips for tests that use glasscore's fixtures", type="args")


def pytest_configure(config: pytest.Config) -> None:
    text = "glasscore(socs=[...], expect=[...], strict=True): any other finding in the test's launches fails it"
    config.addinivalue_line("markers", text)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A mark names the chips that a test suits. The command line picks among them."""
    mark = metafunc.definition.get_closest_marker(_MARK)
    if mark is None and _BENCH not in metafunc.fixturenames:
        return
    from glasscore.testing.pytest_bench import chips_for

    if _BENCH not in metafunc.fixturenames:
        metafunc.fixturenames.append(_BENCH)
    config, suited = metafunc.config, mark.kwargs.get("socs") if mark else None
    chips = chips_for(suited, config.getoption("glasscore_soc"), config.getini("glasscore_socs"))
    if chips is not None:
        metafunc.parametrize(_BENCH, chips, indirect=True)


@pytest.fixture
def _glasscore_bench(request: pytest.FixtureRequest) -> Iterator[Bench]:
    from glasscore.testing.pytest_bench import Bench

    item = request.node
    mark = item.get_closest_marker(_MARK)
    settings = {name: value for name, value in (mark.kwargs if mark else {}).items() if name != "socs"}
    bench = Bench(getattr(request, "param", None), item.path.parent, **settings)
    with bench.watching(), pytest.MonkeyPatch.context() as patch:
        # Around the body, so that a finding is the test's failure and not an error of its teardown.
        patch.setattr(item, "runtest", bench.judging()(item.runtest))
        yield bench


@pytest.fixture
def glasscore_soc(_glasscore_bench: Bench) -> str:
    """The chip's name. It is the default of every call in the test, and a finding in any of them fails the test."""
    return _glasscore_bench.soc


@pytest.fixture
def glasscore_compile(_glasscore_bench: Bench) -> Callable[..., Any]:
    """`glasscore.compile`, with paths from the test's folder."""
    return _glasscore_bench.compile


@pytest.fixture
def glasscore_operator(_glasscore_bench: Bench) -> Callable[..., Any]:
    """`glasscore.load_operator`, with a path from the test's folder."""
    return _glasscore_bench.operator


@pytest.fixture
def glasscore_sweep(_glasscore_bench: Bench) -> Callable[..., Any]:
    """`glasscore test`: call it with a project's folder or a DSL operator, and a reference."""
    return _glasscore_bench.sweep
