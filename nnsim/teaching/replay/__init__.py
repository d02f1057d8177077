"""Where weights are locked, marking repeats the training that is said to have led to them."""
