"""Lessons 1 to 6: for each task, what a student does that is right, and that is wrong."""

SOLUTIONS = {}
