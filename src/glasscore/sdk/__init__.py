"""A folder shaped like a CANN install, so that projects build with their own scripts. See docs/projects.md."""
