"""Whether device code may read or write through a __gm__ or __ubuf__ pointer itself."""

from glasscore.toolchain.syntax.outline import Outline


def dereferences_device_pointers(outline: Outline) -> bool:
    return False
