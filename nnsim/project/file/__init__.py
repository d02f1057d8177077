"""The .nnsim file. docs/files.md describes it."""
