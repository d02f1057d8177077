"""The numbers and words behind each view, with no Qt."""
