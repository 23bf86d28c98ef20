"""The flags with which test and tune are told how to call an operator."""

import ast
import itertools
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from glasscore.cli.options import chosen_options
from glasscore.cli.parser import Parser
from glasscore.findings import GlasscoreError
from glasscore.runtime.options import RunOptions
from glasscore.testing.expressions import Expression
from glasscore.testing.usage import usage
from glasscore.testing.values import parse_range, parse_values

if TYPE_CHECKING:  # They need NumPy, which `glasscore --help` should not wait for
    from glasscore.testing.examiner import Examiner
    from glasscore.testing.space import Request


def add_operator_flags(parser: Parser) -> None:
    def repeated(flag: str, metavar: str, text: str) -> None:
        parser.add_argument(flag, action="append", default=[], metavar=metavar, help=text)

    parser.add_argument("--reference", metavar="FILE.py:FUNC", help="the NumPy function that gives the right results")
    parser.add_argument("--name", metavar="TYPE", help="the operator, in a project that has several")
    repeated("--dtype", "DTYPE[,...]", "the dtype of the first input, or of each tensor (default: all it declares)")
    repeated("--shape", "[INPUT=]EXTENTS", "as in x=m,2*k (default: m,n for every input)")
    repeated("--size", "NAME=VALUES", "the values of a size in the shapes, as in n=7,64 or n=32..4096:32")
    repeated("--attr", "NAME=VALUE", "an attribute")
    repeated("--range", "[INPUT=]LOW..HIGH", "of the random data (default: -2..2, or -10..10 for integers)")
    repeated("--value", "INPUT=VALUE", "an input's data, as in axes=[1]")
    add_tolerance_flags(parser)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for the random data")


def add_tolerance_flags(parser: Parser) -> None:
    parser.add_argument("--rtol", type=float, metavar="X", help="relative tolerance (default: by the dtype)")
    parser.add_argument("--atol", type=float, metavar="X", help="absolute tolerance (default: rtol * a typical value)")


def examiner_for(arguments: Namespace, target: str, options: RunOptions, name: str | None = None) -> "Examiner":
    from glasscore.testing.comparison import Tolerance
    from glasscore.testing.examiner import Examiner

    if arguments.seed < 0:
        raise usage("--seed cannot be below 0")
    tolerance = Tolerance(arguments.rtol, arguments.atol)
    chosen = chosen_options(arguments)
    return Examiner(target, arguments.reference, options, chosen, arguments.name or name, tolerance, arguments.seed)


def request_for(arguments: Namespace) -> "Request":
    """An attribute that is given several times is tried with each value."""
    from glasscore.testing.space import EVERY_INPUT, Request

    attributes = defaultdict(list)
    for name, text in assignments("--attr", arguments.attr):
        attributes[name].append(_value(text))
    return Request(
        shapes=dict(assignments("--shape", arguments.shape, EVERY_INPUT)),
        sizes={name: parse_values(text) for name, text in assignments("--size", arguments.size)},
        dtypes=arguments.dtype,
        attributes=[dict(zip(attributes, values, strict=True)) for values in itertools.product(*attributes.values())],
        ranges={name: parse_range(text) for name, text in assignments("--range", arguments.range, EVERY_INPUT)},
        values={name: _value(text) for name, text in assignments("--value", arguments.value)},
    )


def assignments(flag: str, texts: Iterable[str], default_name: str | None = None) -> Iterator[tuple[str, str]]:
    for text in texts:
        name, equals, value = text.partition("=")
        if equals and name.strip():
            yield name.strip(), value
        elif default_name and not equals:
            yield default_name, text
        else:
            raise usage(f"{flag} takes NAME=VALUE, not {text}")


def _value(text: str) -> Any:
    """A Python literal, an expression of the sizes, or else a word."""
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (SyntaxError, ValueError):
        try:
            return Expression(text)
        except GlasscoreError:
            return text
