"""The passes from a tensor graph to tile programs."""
