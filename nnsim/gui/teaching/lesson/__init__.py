"""A lesson or practice, as the student sees it."""
