"""A bench's cards, and how they share the window."""
