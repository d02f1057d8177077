"""Lessons 12 to 16: for each task, what a student does that is right, and that is wrong."""

SOLUTIONS = {}
