"""How weights change: the rules, backpropagation, the optimisers and the training step."""
