"""The functions that TBE operators call. glasscore/compat gives them their usual names."""
