"""The graph engine: `builder.py` infers and folds, and `lowering.py` runs the other passes in their order."""
