"""Each kind of exercise on paper, and what they share."""
