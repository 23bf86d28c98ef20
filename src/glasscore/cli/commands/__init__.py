"""One module for each command: its docstring is the summary, and `main(parser, words)` gives the exit status."""
