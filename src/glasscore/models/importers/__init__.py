"""For each framework, a module that reads its file, and one with the rules that turn its nodes into operators."""
