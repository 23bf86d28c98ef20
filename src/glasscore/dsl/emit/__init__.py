"""Writes scheduled stages as Ascend C."""
