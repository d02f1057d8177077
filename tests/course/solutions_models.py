"""Lessons 17 to 22: for each task, what a student does that is right, and that is wrong."""

SOLUTIONS = {}
