"""Open work: its file, its undo history and what is selected in it."""
