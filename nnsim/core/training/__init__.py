"""A run: its state, its batches, one step after another, its scores and its end."""
