"""Samples, their parts, and the built-in sets."""
