"""A student's progress in the course, kept in a folder of their own."""
