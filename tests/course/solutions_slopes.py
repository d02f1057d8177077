"""Lessons 7 to 11: for each task, what a student does that is right, and that is wrong."""

SOLUTIONS = {}
