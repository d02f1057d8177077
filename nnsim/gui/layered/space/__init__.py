"""Views of the samples as points: the input space and a hidden layer's."""
