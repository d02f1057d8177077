"""The numbers behind the views of feature maps, filters and an autoencoder's code."""
