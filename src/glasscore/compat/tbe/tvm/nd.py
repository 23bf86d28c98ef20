"""Arrays for the debug route."""

from glasscore.dsl.api.debug import NDArray, NDArray as array, empty
