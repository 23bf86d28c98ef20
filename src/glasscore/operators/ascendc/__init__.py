"""Operator projects in Ascend C: an OpDef and a tiling function for the host, and a kernel."""
