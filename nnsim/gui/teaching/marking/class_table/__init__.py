"""The table of the whole class: a row for each file, and a column for each task."""
