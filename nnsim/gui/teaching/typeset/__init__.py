"""Drawing the formulas and pictures of a text, on screen and on paper."""
