"""Going back to any step: training is repeated from checkpoints."""
