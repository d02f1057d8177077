"""From a folder of handed-in files to a table of marks."""
