"""Where in the user's own Python an exception was raised."""

import traceback
from pathlib import Path

from glasscore.findings.model import Location

_PACKAGE = Path(__file__).parent.parent
_STANDARD_LIBRARY = Path(traceback.__file__).parent


def user_lines(error: BaseException) -> list[Location]:
    """The innermost line that is neither glasscore's nor a library's, if there is one."""
    places = [Location(frame.filename, frame.lineno or 1) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append(Location(error.filename, error.lineno or 1))
    return [place for place in places if _is_users(Path(place.file))][-1:]


def _is_users(file: Path) -> bool:
    return file.is_file() and not any(
        folder in (_PACKAGE, _STANDARD_LIBRARY) or folder.name in ("site-packages", "dist-packages")
        for folder in file.parents
    )
