"""A reader for each kind of file. Each makes a Table, with what its format declares."""
