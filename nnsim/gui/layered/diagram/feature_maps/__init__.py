"""The diagram of a convolutional network, with each layer as its feature maps."""
