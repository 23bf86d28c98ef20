"""The two-phase C functions of an operator: their generated code, and the first phase's work."""
