"""One module for each subject. Each has a list, ROWS."""
