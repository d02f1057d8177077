"""Marking as a file: saving it, autosaving it, and taking other files into it."""
