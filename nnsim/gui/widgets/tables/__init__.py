"""A table of editable numbers."""
