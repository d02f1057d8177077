"""The textbook's ways to learn: the rules, the losses, backpropagation and the optimisers."""
