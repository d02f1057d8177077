"""Open work: its file, its undo stack and what is selected in it."""
