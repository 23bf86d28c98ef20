"""How a request is refused."""

from collections.abc import Iterable

from glasscore.findings import GlasscoreError, Location, refusal


def usage(message: str, advice: str = "", locations: Iterable[Location] = ()) -> GlasscoreError:
    return refusal("usage", message, advice, locations)


def require_known(given: Iterable[str], known: Iterable[str], what: str) -> None:
    """`what` is as in "Add has no input"."""
    names = list(known)
    for name in given:
        if name not in names:
            raise usage(f"{what} named {name}", f"there are {', '.join(names)}" if names else "there are none")
