"""The commands of the tree: each module has `main(words) -> int`. layout.toml says where they appear."""
