"""What a lesson's text may hold besides words: formulas and pictures."""
