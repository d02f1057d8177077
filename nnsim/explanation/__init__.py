"""A step worked out and written down, once for the screen, for practice and for paper."""
