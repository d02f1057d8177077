"""Weights as a sheet or an archive, out and in again."""
