"""Arrays for the debug route."""

from glasscore.dsl.api.debug import NDArray, empty
from glasscore.dsl.api.debug import NDArray as array
