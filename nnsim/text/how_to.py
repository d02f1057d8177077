"""Marks the words that are only of use on screen."""


class HowTo(str):
    """A sentence on what to click or press. A picture of its view leaves it out."""
