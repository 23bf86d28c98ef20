"""Offline models and the built-in operators. See docs/models.md.

`importers/` read a framework's file into a graph of registered operators, and `graph/` turns that into an
`OfflineModel`, which `om_file.py` stores. Reading and planning a model import no NumPy.
"""
