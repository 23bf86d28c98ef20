"""The options of a test, as Python's keyword arguments."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from glasscore.runtime.module import choose_options
from glasscore.runtime.options import RunOptions
from glasscore.runtime.recorder import is_recording
from glasscore.testing.comparison import Tolerance
from glasscore.testing.examiner import Examiner
from glasscore.testing.functions import Function
from glasscore.testing.space import EVERY_INPUT, Request


def options_from(keywords: Mapping[str, Any], timeout: float) -> RunOptions:
    """As `glasscore.compile` takes them. Raises TypeError and ValueError."""
    given = {"timeout": timeout, **keywords}
    options = choose_options(given.pop("defines", None), given.pop("include_dirs", ()), **given)
    if options.timing_only or not options.check:
        raise ValueError("results cannot be judged with the checks off, or with timing_only")
    return replace(options, soc=options.chip.name)


def examiner_and_request(
    target: str | Function, reference: str | Function, keywords: Mapping[str, Any], timeout: float
) -> tuple[Examiner, Request]:
    """Where a Request has a list or a mapping by input, one value will do."""
    given = dict(keywords)
    wishes = {each.name: given.pop(each.name) for each in fields(Request) if each.name in given}
    for name in wishes.keys() & {"shapes", "ranges"}:
        wishes[name] = wishes[name] if isinstance(wishes[name], Mapping) else {EVERY_INPUT: wishes[name]}
    for name in wishes.keys() & {"where", "dtypes", "attributes"}:
        wishes[name] = wishes[name] if isinstance(wishes[name], list | tuple) else [wishes[name]]
    wishes["dtypes"] = [each if isinstance(each, str) else np.dtype(each).name for each in wishes.get("dtypes", ())]
    shapes = wishes.get("shapes", {})
    wishes["shapes"] = {name: s if isinstance(s, str) else ", ".join(map(str, s)) for name, s in shapes.items()}
    wishes["sizes"] = {name: [s] if isinstance(s, int) else s for name, s in wishes.get("sizes", {}).items()}

    tolerance = Tolerance(given.pop("rtol", None), given.pop("atol", None))
    name, seed = given.pop("name", None), given.pop("seed", 0)
    chosen = [
        each for each in ("soc", "auto_sync") if given.get(each) is not None or (each == "soc" and is_recording())
    ]
    return Examiner(target, reference, options_from(given, timeout), chosen, name, tolerance, seed), Request(**wishes)
