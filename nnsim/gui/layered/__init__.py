"""The bench for a layered network, with its views."""
