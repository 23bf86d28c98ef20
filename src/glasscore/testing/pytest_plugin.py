"""Fixtures for tests of kernels and operators.

pytest loads this wherever glasscore is installed. So it imports little, every name that it adds starts with
`glasscore`, and it leaves alone each test that uses none of them.
"""

from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from glasscore.testing.pytest_bench import Bench

_MARK = "glasscore"
_BENCH = pytest.StashKey["Bench"]()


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
    if mark is None and "glasscore_soc" not in metafunc.fixturenames:
        return
    from glasscore.testing.pytest_bench import chips_for

    if "glasscore_soc" not in metafunc.fixturenames:
        metafunc.fixturenames.append("glasscore_soc")
    config = metafunc.config
    suited = mark.kwargs.get("socs") if mark else None
    chips = chips_for(suited, config.getoption("glasscore_soc"), config.getini("glasscore_socs"))
    if chips is not None:
        metafunc.parametrize("glasscore_soc", chips, indirect=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, object, object]:
    bench = item.stash.get(_BENCH, None)
    if bench is None:
        return (yield)
    with bench.judging():
        return (yield)


@pytest.fixture
def glasscore_soc(request: pytest.FixtureRequest) -> Iterator[str]:
    """The chip's name. It is the default of every call in the test, and a finding in any of them fails the test."""
    from glasscore.testing.pytest_bench import Bench

    mark = request.node.get_closest_marker(_MARK)
    settings = {name: value for name, value in (mark.kwargs if mark else {}).items() if name != "socs"}
    bench = request.node.stash[_BENCH] = Bench(getattr(request, "param", None), request.path.parent, **settings)
    with bench.watching():
        yield bench.soc


@pytest.fixture
def glasscore_compile(request: pytest.FixtureRequest, glasscore_soc: str) -> Callable[..., Any]:
    """`glasscore.compile`, with paths from the test's folder."""
    return _bench_of(request.node).compile


@pytest.fixture
def glasscore_operator(request: pytest.FixtureRequest, glasscore_soc: str) -> Callable[..., Any]:
    """`glasscore.load_operator`, with a path from the test's folder."""
    return _bench_of(request.node).operator


@pytest.fixture
def glasscore_sweep(request: pytest.FixtureRequest, glasscore_soc: str) -> Callable[..., Any]:
    """`glasscore test`: call it with a project's folder or a DSL operator, and a reference."""
    return _bench_of(request.node).sweep


def _bench_of(item: pytest.Item) -> "Bench":
    return item.stash[_BENCH]
