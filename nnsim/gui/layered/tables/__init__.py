"""Views that are tables."""
