"""Hopfield's network, which recalls stored patterns."""
