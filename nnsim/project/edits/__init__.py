"""Edits. Each is a function from a document to a new one."""
