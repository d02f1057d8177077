"""Views made of text and controls."""
