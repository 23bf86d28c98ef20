"""What the passes work on: sizes, tensor graphs, and the stages and tile programs made from them."""
