"""Handing a lab out, and marking what comes back."""
