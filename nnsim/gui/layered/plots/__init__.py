"""Views that plot signals, errors and pictures."""
